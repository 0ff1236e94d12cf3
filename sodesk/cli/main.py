"""The command as a process: Ctrl+C, its standard streams, and its exit status."""

import atexit
import codecs
import gc
import io
import os
import signal
import sys
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import TextIO

from sodesk.core.collector import collector_paused

_OUTPUT_FAILED = 1
_BAD_INPUT = 2

_IN_ASCII = {"−": "-", "–": "-", "±": "+/-", "×": "x", "“": '"', "”": '"', "’": "'", "≤": "<=", "≥": ">="}


def _in_ascii(error: UnicodeError) -> tuple[str, int]:
    """Spell a character that the output's encoding lacks. A "?" would hide a minus sign, or make two names alike."""
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    spelling = _IN_ASCII.get(character) or unicodedata.normalize("NFKC", character)
    return spelling.encode("ascii", "backslashreplace").decode(), error.start + 1


def _prepare_streams() -> None:
    """Python leaves a closed stream as None, and prints to it in silence. Its stand-in refuses to be written to."""
    codecs.register_error("sodesk", _in_ascii)
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDONLY), "w"))
        stream = getattr(sys, name)
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="sodesk")


def _abandon(stream: TextIO) -> None:
    """Or Python would try again as it exits, and report that."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _complain(message: str) -> None:
    try:
        print(f"sodesk: {message}", file=sys.stderr, flush=True)
    except OSError:
        _abandon(sys.stderr)


@cache
def _load() -> None:
    """Import the commands. What they load stays to the end, so the cycle collector need never scan it."""
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # or it searches every installed package for some
    with collector_paused():
        import_module("sodesk.cli.commands")
        gc.freeze()


def main(arguments: Sequence[str] | None = None) -> int:
    """Without arguments it takes those of the process, and Ctrl+C then ends the process at once."""
    if arguments is None:
        arguments = sys.argv[1:]
        # Python's last collections take a sixth of a short command's time. No file waits for one to be closed.
        atexit.register(gc.freeze)
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            # Unlike KeyboardInterrupt, this works inside an import, a long NumPy call or a call from Qt.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
    _prepare_streams()
    _load()
    from sodesk.cli import commands
    from sodesk.files.disk import ScenarioError

    try:
        try:
            commands.run(arguments)
        finally:
            sys.stdout.flush()
    except ScenarioError as error:
        _complain(str(error))
        return _BAD_INPUT
    except BrokenPipeError:
        _abandon(sys.stdout)  # the reader, such as head, has all that it wants
    except OSError as error:
        if error.filename is not None:
            _complain(f"{error.filename}: {error.strerror}")
            return _BAD_INPUT
        _abandon(sys.stdout)
        _complain(f"the output could not be written: {error.strerror}")
        return _OUTPUT_FAILED
    return 0
