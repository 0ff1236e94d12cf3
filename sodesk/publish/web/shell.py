"""What surrounds the body of every exported web page."""

import base64
import hashlib
from html import escape
from importlib import resources

from sodesk.drawing.theme import LIGHT

_COLOURS = ("paper", "panel", "ink", "soft", "rule", "accent", "tint", "fault")


def _resource(name: str) -> str:
    return (resources.files("sodesk_resources") / "web" / name).read_text(encoding="utf-8")


def html_document(title: str, kind: str, body: str, style: str, script: str = "") -> bytes:
    """`style` and `script` name resources. Its policy lets it load nothing, and run no script but that one."""
    policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
    if script:
        code = _resource(script)
        digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
        policy += f"; script-src 'sha256-{digest}'"
        body += f"\n<script>{code}</script>"
    colours = "".join(f"--{name}:{LIGHT.colour(name)};" for name in _COLOURS)
    return (
        '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>:root{{{colours}}}\n{_resource(style)}</style></head>"
        f'<body class="{kind}"><header><h1>{escape(title)}</h1></header>\n{body}</body></html>\n'
    ).encode()
