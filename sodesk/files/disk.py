"""Reading and writing whole files."""

import os
import shutil
import uuid
from pathlib import Path

from sodesk.core import limits


class ScenarioError(Exception):
    """Bad input. The message names the file, the place and the cause."""


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise ScenarioError(f"{path}: {error.strerror}") from None
    if len(data) > limits.FILE_BYTES:
        raise ScenarioError(f"{path}: it is larger than {limits.FILE_BYTES // 10**6} MB")
    return data


def decode(data: bytes, name: object) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ScenarioError(f"{name}, line {line}: this is not UTF-8 text; save it again as UTF-8") from None


def write_atomically(path: Path, data: bytes) -> None:
    """Leave either the old file or the new one, whatever happens. A link stays a link, and the mode is kept."""
    target = path.resolve()
    temporary = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(0, "the file is read-only")
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        if temporary.exists():
            temporary.unlink()
        raise ScenarioError(f"{path}: it could not be saved: {error.strerror}") from None
