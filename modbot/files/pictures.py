"""Reading a picture in memory: its words, its QR codes and its hash."""

import io
import warnings
from collections.abc import Callable

import numpy as np
import zxingcpp
from PIL import Image, ImageOps

from modbot.detectors.pictures.likeness import LOOK_SIDE, hash_of
from modbot.detectors.pictures.record import MAX_BYTES, TOO_HEAVY, Picture
from modbot.files.ocr import words_in

MAX_PIXELS = 25_000_000
KEPT_PIXELS = 2_000_000
MAX_CODES = 4
# For `words_in`. A skim reads about 200 letters, and a full reading about 1,200.
SKIM = {"area": 250_000, "width": 2_800, "line_width": 700}
FULL = {"area": 600_000, "width": 17_000, "line_width": 2_400}

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "AVIF")
_TOO_LARGE = f"has over {MAX_PIXELS // 10**6} million pixels"

# They are about odd metadata, and sizes that are refused here.
warnings.filterwarnings("ignore", module="PIL")


def read_picture(source: str, data: bytes, is_suspect: Callable[[str], bool]) -> Picture:
    """It is skimmed, and read in full only if the words of the skim are suspect."""
    if len(data) > MAX_BYTES:
        return Picture(source, unread=TOO_HEAVY)
    try:
        image = _decoded(data)
    except Image.DecompressionBombError:
        return Picture(source, unread=_TOO_LARGE)
    # A damaged picture can fail in any of the library's layers.
    except Exception:  # noqa: BLE001
        return Picture(source, unread="is damaged, or is no PNG, JPEG, WebP, GIF or AVIF")
    grey, pixels = image.convert("L"), np.ascontiguousarray(np.asarray(image)[..., ::-1])
    only_qr = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)
    codes = zxingcpp.read_barcodes(grey, only_qr, try_rotate=False)
    skimmed = words_in(pixels, **SKIM)
    return Picture(
        source,
        words_in(pixels, **FULL) if is_suspect(skimmed) else skimmed,
        tuple(code.text for code in codes[:MAX_CODES]),
        hash_of(np.asarray(grey.resize((LOOK_SIDE, LOOK_SIDE), Image.Resampling.BOX)), skimmed),
    )


def _decoded(data: bytes) -> Image.Image:
    """The first frame, upright, opaque and no larger than is worth reading."""
    image: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
    scale = min(1, (KEPT_PIXELS / (image.width * image.height)) ** 0.5)
    size = max(1, int(image.width * scale)), max(1, int(image.height * scale))
    # A JPEG can be decoded straight to a half, a quarter or an eighth of its size.
    image.draft("RGB", size)
    if image.width * image.height > MAX_PIXELS:
        raise Image.DecompressionBombError
    if image.mode not in ("RGB", "RGBA") or "transparency" in image.info:
        image = image.convert("RGBA")
    image.thumbnail(size)
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode == "RGBA":
        # Black print and white print both show on grey.
        image = Image.alpha_composite(Image.new("RGBA", image.size, "grey"), image)
    return image.convert("RGB")
