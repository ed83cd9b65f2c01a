"""The data folder's pictures, read once. Set MODBOT_CACHE to a folder to keep the readings."""

import io
import json
import os
import time
from functools import cache
from importlib.resources import files
from pathlib import Path

from PIL import Image, ImageEnhance, ImageFilter, ImageOps

from benchmarks.data import DATA
from modbot.files import ocr
from modbot.files.pictures import read_picture


def cached(name, rows, read):
    """`read` of each row's picture, by file."""
    folder = os.environ.get("MODBOT_CACHE")
    path = folder and Path(folder, f"pictures-{name}.json")
    known = json.loads(path.read_text()) if path and path.exists() else {}
    for row in rows:
        if row["file"] not in known:
            known[row["file"]] = read(bytes_of(row))
            if path:
                path.write_text(json.dumps(known))
    return known


def bytes_of(row):
    return row.get("data") or (DATA / "pictures" / row["file"]).read_bytes()


def both_ways(data):
    """The skim and the full reading, since which one is used depends on the model."""
    skims = []
    picture = read_picture("", data, lambda words: not skims.append(words))
    return {"skim": skims[0], "words": picture.words, "codes": picture.codes}


@cache
def stock_engine():
    """RapidOCR's defaults, except for one thread, which costs it the least CPU."""
    ocr.models()
    from rapidocr import RapidOCR

    names = {"Det": "PP-OCRv6_det_small", "Rec": "PP-OCRv6_rec_small"}
    names["Cls"] = "ch_ppocr_mobile_v2.0_cls_mobile"
    models = files("rapidocr") / "models"
    params = {f"{step}.model_path": str(models / f"{name}.onnx") for step, name in names.items()}
    params |= {"EngineConfig.onnxruntime.intra_op_num_threads": 1, "Global.log_level": "error"}
    return RapidOCR(params=params)


def stock_words(data):
    return "\n".join(stock_engine()(data).txts or ())


def cpu_seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def edited(data, edit):
    edit(Image.open(io.BytesIO(data)).convert("RGB")).save(
        saved := io.BytesIO(), "JPEG", quality=70
    )
    return saved.getvalue()


def bright(picture):
    """Dark print on a pale page."""
    return ImageOps.autocontrast(ImageOps.invert(picture))


def dark_photo(picture):
    """Pale print on a dim, tilted and soft screen."""
    if picture.convert("L").resize((1, 1), Image.Resampling.BOX).getpixel((0, 0)) > 127:
        picture = ImageOps.invert(picture)
    tilted = picture.rotate(6, Image.Resampling.BICUBIC, expand=True)
    return ImageEnhance.Brightness(tilted.filter(ImageFilter.GaussianBlur(0.7))).enhance(0.55)
