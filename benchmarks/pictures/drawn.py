"""Model-written scams and honest look-alikes, drawn as screenshots."""

import io
from pathlib import Path

from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

THEMES = (("#313338", "#f2f3f5"), ("white", "black"), ("#1b2838", "#66c0f4"))


def rows():
    _, *lines = Path(__file__).with_name("drawn.txt").read_text("utf-8").splitlines()
    for number, line in enumerate(lines):
        label, *words = line.split(" | ")
        yield {"file": line, "label": label, "data": screenshot(words, *THEMES[number % 3])}


def screenshot(lines, paper, ink):
    picture, font = Image.new("RGB", (1100, 620), paper), font_manager.findfont("DejaVu Sans")
    for at, line in enumerate(lines):
        face = ImageFont.truetype(font, 25 if at else 32)
        ImageDraw.Draw(picture).text((50, 60 + 62 * at), line, ink, face)
    picture.save(saved := io.BytesIO(), "JPEG", quality=80)
    return saved.getvalue()
