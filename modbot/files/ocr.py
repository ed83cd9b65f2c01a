"""The words in a picture, by RapidOCR's two models: one finds lines of print, one reads them."""

import logging
import os
from functools import cache
from importlib.resources import files
from types import SimpleNamespace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

# The height at which a line is read. Reading costs in proportion to its width at that height.
_LINE_HEIGHT = 48
# What each call costs besides, in the same pixels.
_CALL_WIDTH = 40
_LEAST_CONFIDENCE = 0.6
_MOST_ENLARGED = 1.5

Pixels = NDArray[Any]


@cache
def models() -> tuple[Any, Any]:
    """The finder and the reader. Given their sessions, RapidOCR never tries a download."""
    # Otherwise ONNX Runtime reports to Microsoft.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    from omegaconf import DictConfig
    from rapidocr import EngineType
    from rapidocr.ch_ppocr_det import TextDetector
    from rapidocr.ch_ppocr_rec import TextRecognizer

    def config(step: str, **settings: object) -> Any:
        """RapidOCR's annotations ask for a dict, but it reads the settings as attributes."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # Every picture and line has its own shape, and memory kept for each would keep growing.
        options.enable_mem_pattern, options.enable_cpu_mem_arena = False, step == "det"
        path = str(files("rapidocr") / f"models/PP-OCRv6_{step}_small.onnx")
        session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        settings |= {"engine_type": EngineType.ONNXRUNTIME, "session": session}
        return DictConfig(settings, flags={"allow_objects": True})

    logging.getLogger("RapidOCR").setLevel(logging.ERROR)
    cv2.setNumThreads(1)
    shape = [3, _LINE_HEIGHT, _LINE_HEIGHT]
    reading = config("rec", lang_type="ch", rec_batch_num=1, rec_img_shape=shape, font_path=None)
    return TextDetector(config("det", limit_side_len=32, limit_type="min")), TextRecognizer(reading)


def words_in(pixels: Pixels, area: int, width: int, line_width: int) -> str:
    """The longest lines, in reading order, as found at `area` pixels.

    It reads `line_width` of each, and stops once it has read `width` in all.
    """
    read = []
    for box in sorted(_boxes(pixels, area), key=_length, reverse=True):
        if width <= 0 or _length(box) < _LINE_HEIGHT:
            break
        line = _straightened(pixels, box, line_width)
        width -= line.shape[1] + _CALL_WIDTH
        found = models()[1](SimpleNamespace(img=line, return_word_box=False))
        if found.scores[0] >= _LEAST_CONFIDENCE and (text := found.txts[0].strip()):
            read.append((box, text))
    return _in_order(read) if read else ""


def _boxes(pixels: Pixels, area: int) -> list[Pixels]:
    """Each line's corners, clockwise from the top left."""
    size = np.array(pixels.shape[1::-1])
    scale = min(_MOST_ENLARGED, (area / size.prod()) ** 0.5)
    # The model takes multiples of 32.
    small = np.clip(np.round(size * scale / 32) * 32, 32, area // 32).astype(int)
    shrunk = cv2.resize(pixels, small.tolist(), interpolation=cv2.INTER_AREA)
    boxes = models()[0](shrunk).boxes
    return [] if boxes is None else list((boxes * size / small).astype(np.float32))


def _height(box: Pixels) -> float:
    return max(1.0, float(np.linalg.norm(box[3] - box[0])))


def _length(box: Pixels) -> int:
    return int(_LINE_HEIGHT * np.linalg.norm(box[1] - box[0]) / _height(box))


def _straightened(pixels: Pixels, box: Pixels, most: int) -> Pixels:
    length, height = _length(box), _LINE_HEIGHT
    level = np.array([(0, 0), (length, 0), (length, height), (0, height)], np.float32)
    warp = cv2.getPerspectiveTransform(box, level)
    size = min(length, most), height
    return cv2.warpPerspective(pixels, warp, size, None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)


def _in_order(lines: list[tuple[Pixels, str]]) -> str:
    """From the top down. A photo of a screen is tilted, and its longest lines show by how much."""
    across, down = np.sum([box[1] - box[0] for box, _ in lines], axis=0)
    lines.sort(key=lambda line: float(line[0].mean(axis=0) @ (-down, across)))
    return "\n".join(text for _, text in lines)
