"""Reading and writing whole files."""

import errno
import os
import shutil
import signal
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sodesk.core import limits

_OPENING_BYTES = 10_000
"""Enough to get past the comments that a file begins with."""


class ScenarioError(Exception):
    """Bad input. The message names the file, the place and the cause.

    >>> import sodesk
    >>> try:
    ...     sodesk.load("bet").with_variables(steak=12)
    ... except sodesk.ScenarioError as error:
    ...     print(error)
    bet: variables: there is no variable "steak"; did you mean "stake"?
    """


def readable(path: str | Path) -> str:
    """A file's name as text. Bytes that are not UTF-8 are replaced, so that it can be shown and saved."""
    return str(path).encode(errors="surrogateescape").decode(errors="replace")


def opening_text(path: Path) -> str:
    """How a file begins, to tell its kind. It is empty for a pipe, or a file that cannot be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(_OPENING_BYTES).decode("utf-8-sig", errors="replace")
    return ""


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
    """Leave either the old contents or the new. The file keeps its links, its owner and its mode."""
    try:
        try:
            old = path.stat()
        except FileNotFoundError:
            old = None
        if old is not None and not path.is_file():
            path.write_bytes(data)  # a pipe or a device is not ours to replace
            return
        if old is not None and not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, "the file is read-only")
        with _uninterrupted():
            _save(path.resolve(), old, data)
    except OSError as error:
        raise ScenarioError(f"{path}: it could not be saved: {error.strerror}") from None


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Put off Ctrl+C until the end. Only the main thread may."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    pressed = threading.Event()
    usual = signal.signal(signal.SIGINT, lambda *_: pressed.set())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if pressed.is_set():
            signal.raise_signal(signal.SIGINT)


def _save(target: Path, old: os.stat_result | None, data: bytes) -> None:
    """Rename a spare file over the target, which even a power cut cannot leave half done.

    That would part the target from its hard links, or from an owner whom we cannot give files to.
    It is then overwritten in place, while the spare holds its old contents.
    """
    spare = target.with_name(f"sodesk-{uuid.uuid4().hex}.bak")
    spare.touch(mode=0o666 if old is None else 0o600, exist_ok=False)
    try:
        if old is None or (old.st_nlink == 1 and _made_alike(spare, target)):
            _overwrite(spare, data)
            spare.replace(target)
            return
        previous = target.read_bytes()
        _overwrite(spare, previous)
    except OSError:
        spare.unlink()
        raise
    try:
        _overwrite(target, data)
    except OSError as error:
        try:
            _overwrite(target, previous)
        except OSError:
            raise OSError(error.errno, f"{error.strerror}; what it held is in {spare}") from None
        spare.unlink()
        raise
    spare.unlink()


def _made_alike(spare: Path, target: Path) -> bool:
    """Give the spare the target's owner, group, mode and extended attributes, if we are allowed to."""
    wanted = target.stat()
    made = spare.stat()
    try:
        if (made.st_uid, made.st_gid) != (wanted.st_uid, wanted.st_gid):
            os.chown(spare, wanted.st_uid, wanted.st_gid)
        shutil.copystat(target, spare)
    except OSError:
        return False
    return True


def _overwrite(path: Path, data: bytes) -> None:
    """It is cut to length only afterwards, so that putting the old contents back needs no new space."""
    with path.open("r+b") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())
