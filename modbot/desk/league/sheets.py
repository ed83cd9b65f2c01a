"""Sign-up sheets that are not on the disk: uploaded, or shared from Google Sheets."""

import asyncio
import tempfile
from collections.abc import Sequence
from pathlib import Path

from modbot.desk.core import Desk
from modbot.errors import ModbotError
from modbot.files.sign_ups.sheet import SignUpSheet, read_sign_ups


def is_shared(written: str) -> bool:
    return "/spreadsheets/" in written and ("://" in written or "google.com" in written)


async def shared_sheet(desk: Desk, written: str, choices: Sequence[str]) -> SignUpSheet:
    """Only the sheet's key is taken from the address. The host is the configured one."""
    from modbot.platforms.google_sheets import download, export_path

    path = export_path(written)
    content = await download(desk.http, desk.config.endpoints["google_sheets"], path)
    return await uploaded_sheet(content, f"google://{path}", choices)


async def uploaded_sheet(content: bytes, address: str, choices: Sequence[str]) -> SignUpSheet:
    with tempfile.TemporaryDirectory(prefix="modbot-") as folder:
        path = Path(folder, "The sheet")
        path.write_bytes(content)
        try:
            return await asyncio.to_thread(read_sign_ups, path, choices, address)
        except ModbotError as error:
            raise ModbotError(str(error).replace(str(path), path.name)) from None
