"""Pictures drawn for tests. Their words are model-written."""

import io
import random

import zxingcpp
from PIL import Image, ImageDraw, ImageFont

CASINO = (
    "I am launching my very own crypto casino today\n"
    "and giving away $2,500 to everyone who registers.\n"
    "Go to starwin.example and enter the promo code GIFT.\n"
    "You can withdraw the bonus instantly."
)
SCOREBOARD = (
    "Radiant victory\nDuration 41:07\nJuggernaut 14 kills 2 deaths\nCrystal Maiden 22 assists"
)


def drawn(words="", code=None, seed=0, size=(720, 420)):
    chance = random.Random(seed)
    blobs = Image.frombytes("RGB", (6, 4), bytes(chance.randrange(90) for _ in range(72)))
    picture = blobs.resize(size, Image.Resampling.BICUBIC)
    font = ImageFont.load_default(24)
    ImageDraw.Draw(picture).multiline_text((40, 36), words, "white", font, spacing=14)
    if code:
        square = zxingcpp.create_barcode(code, zxingcpp.BarcodeFormat.QRCode).to_image(scale=4)
        picture.paste(Image.fromarray(square), (480, 210))
    return picture


def saved(picture, kind="PNG", **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()
