"""`sodesk desktop`: put sodesk in a Linux desktop's menu."""

import os
import re
import sys
from importlib import resources
from pathlib import Path

from sodesk.files.disk import ScenarioError, write_atomically


def install(_: object) -> None:
    share = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    shipped = resources.files("sodesk_resources")
    # A desktop entry escapes these characters twice: once in a quoted argument, and once in any string.
    python = re.sub(r'(["`$\\])', r"\\\\\1", sys.executable).replace("%", "%%")
    entry = (shipped / "sodesk.desktop").read_bytes()
    files = {
        "applications/sodesk.desktop": entry.replace(b"Exec=sodesk", f'Exec="{python}" -m sodesk'.encode()),
        "icons/hicolor/scalable/apps/sodesk.svg": (shipped / "sodesk.svg").read_bytes(),
    }
    for name, data in files.items():
        try:
            (share / name).parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ScenarioError(f"{share / name}: {error.strerror}") from None
        write_atomically(share / name, data)
        print(share / name)
