"""A model's folder: a JSON manifest, plain arrays that the manifest vouches for, and a card."""

import hashlib
import io
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from modbot.errors import ModbotError


class Version(msgspec.Struct):
    format: int


class Manifest(Version):
    arrays_sha256: str


M = TypeVar("M", bound=Manifest)
V = TypeVar("V", bound=Version)


def render_card(title: str, card: dict[str, Any]) -> str:
    """As Markdown. Every entry besides the summary and date becomes a section."""
    lines = [f"# {title}", "", f"{card['summary']} Fitted on {card['fitted_at']}."]
    for key, value in card.items():
        if key not in ("summary", "fitted_at"):
            body = [f"- {item}" for item in value] if isinstance(value, list) else [str(value)]
            lines += ["", f"## {key.replace('_', ' ').capitalize()}", "", *body]
    return "\n".join(lines) + "\n"


def write_folder(
    folder: Path, what: str, arrays: Mapping[str, Any], card: str, manifest: Callable[[str], M]
) -> None:
    """`manifest` is given the arrays' hash."""
    packed = io.BytesIO()
    np.savez_compressed(packed, **arrays)
    described = msgspec.json.encode(manifest(hashlib.sha256(packed.getvalue()).hexdigest()))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "arrays.npz").write_bytes(packed.getvalue())
        (folder / "README.md").write_text(card, encoding="utf-8")
        (folder / "model.json").write_bytes(described + b"\n")
    except OSError as error:
        raise ModbotError(f"Cannot save the {what} in {folder}: {error.strerror}.") from error


def read_manifest(folder: Path, what: str, kind: type[V], newest: int) -> V:
    text = (folder / "model.json").read_bytes()
    if (found := msgspec.json.decode(text, type=Version).format) > newest:
        raise ModbotError(
            f"The {what} in {folder} is in format {found}, from a later release. "
            "Upgrade modbot to use it."
        )
    return msgspec.json.decode(text, type=kind)


def read_folder(folder: Path, what: str, kind: type[M], newest: int) -> tuple[M, dict[str, Any]]:
    damaged = f"The {what} in {folder} is damaged"
    try:
        manifest = read_manifest(folder, what, kind, newest)
        packed = (folder / "arrays.npz").read_bytes()
    except OSError as error:
        raise ModbotError(f"Cannot read {error.filename}: {error.strerror}.") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ModbotError(f"{damaged}: {error}.") from error
    if hashlib.sha256(packed).hexdigest() != manifest.arrays_sha256:
        raise ModbotError(f"{damaged}: arrays.npz does not match model.json.")
    with np.load(io.BytesIO(packed), allow_pickle=False) as arrays:
        return manifest, dict(arrays)
