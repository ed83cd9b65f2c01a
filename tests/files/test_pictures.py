import os
import random
import subprocess
import sys

import pytest
from PIL import Image

from modbot.detectors.pictures.likeness import same_picture
from modbot.detectors.pictures.record import MAX_BYTES
from modbot.files.pictures import read_picture
from tests.pictures import CASINO, SCOREBOARD, drawn, saved


def read(data, in_full=False):
    return read_picture("1.png", data, lambda words: in_full)


def test_words_come_in_order_and_codes_are_read():
    picture = read(saved(drawn(CASINO, "https://a.example/x").rotate(-5)), in_full=True)
    assert [line.split()[-1] for line in picture.words.splitlines()] == [
        line.split()[-1] for line in CASINO.splitlines()
    ]
    assert picture.codes == ("https://a.example/x",)


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(drawn("Radiant victory").rotate(90, expand=True), "JPEG", exif=exif)


def on_nothing():
    picture = Image.new("RGBA", (720, 420))
    picture.putalpha(drawn("Radiant victory").convert("L").point(lambda v: 255 * (v > 150)))
    return saved(picture)


@pytest.mark.parametrize(
    "make",
    [
        turned,
        on_nothing,
        lambda: saved(drawn("Radiant victory"), "WEBP"),
        lambda: saved(drawn("Radiant victory"), "GIF", save_all=True, append_images=[drawn()]),
        lambda: saved(drawn("Radiant victory").convert("CMYK").resize((6000, 4500)), "JPEG"),
    ],
)
def test_it_is_read_as_a_member_sees_it(make):
    assert read(make()).words == "Radiant victory"


@pytest.mark.parametrize("size", [(1, 1), (60_000, 2), (3, 40_000)])
def test_any_shape_is_read(size):
    picture = read(saved(Image.new("RGB", size)), in_full=True)
    assert (picture.words, picture.is_read) == ("", True)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: saved(Image.new("1", (6000, 6000))), "million pixels"),
        (lambda: saved(drawn()) + bytes(MAX_BYTES), "25 MB"),
        (lambda: saved(drawn())[:2000], "damaged"),
        (lambda: saved(drawn(), "TIFF"), "is no PNG"),
    ],
)
def test_what_is_refused_says_why(make, cause):
    picture = read(make())
    assert cause in picture.unread and not picture.is_read


def test_a_near_copy_is_the_same_and_other_words_or_looks_are_not():
    picture, chance = drawn(CASINO), random.Random(1)
    own = read(saved(picture)).hash
    for _ in range(3):
        left, top, right, bottom = (chance.randrange(12) for _ in range(4))
        copy = picture.crop((left, top, 720 - right, 420 - bottom)).resize((540, 315))
        assert same_picture(own, read(saved(copy, "JPEG", quality=50)).hash)
    assert not same_picture(own, read(saved(drawn(SCOREBOARD))).hash)
    assert not same_picture(*(read(saved(drawn(seed=seed))).hash for seed in (1, 2)))


def test_reading_contacts_nobody_and_writes_nothing(tmp_path):
    script = (
        "import os, socket; socket.socket.connect = None;"
        "from modbot.files.ocr import models; models(); print(os.environ['ORT_DISABLE_TELEMETRY'])"
    )
    homes = dict.fromkeys(("HOME", "TMPDIR", "XDG_CACHE_HOME"), str(tmp_path))
    environment = {k: v for k, v in os.environ.items() if not k.startswith("ORT_")} | homes
    said = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert (said.strip(), list(tmp_path.iterdir())) == ("1", [])
