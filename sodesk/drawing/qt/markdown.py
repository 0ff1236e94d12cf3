"""A user's Markdown as a text document, safe and whole."""

import html
import re

from PySide6.QtGui import (
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)

_LITERAL = re.compile(
    r"""
      \](?=[(:])                    # of a link or an image, whose address would be hidden; nothing here opens one
    | (?<=[\w)])\*\*?(?=[\w(])      # 2*3*4 and x**2
    | (?<!~)~(?!~)                  # 5~10
    | ^>(?=[ ]?[-=$\d])             # >5 is no quotation
    """,
    re.MULTILINE | re.VERBOSE,
)
"""Signs that Markdown would take for markup, and that the writer means as they stand."""
_STAND_INS = {"]": "\ufde0", "*": "\ufde1", "~": "\ufde2", ">": "\ufde3"}
"""Unicode keeps these for a program's own use. Unlike a backslash, they also work inside code."""
_WORDS_OF_MARKUP = re.compile(r"^\s*1[.)] |^\s*(?:```|~~~)\w+$|(?<=[-*+] )\[[xX]\]", re.MULTILINE)
"""A list numbered all with 1, the language of a block of code, and a ticked box."""


def parse_markdown(document: QTextDocument, text: str) -> None:
    """With no HTML in it. The first line is left blank, or Qt would hide "front matter" between two `---`."""
    features = QTextDocument.MarkdownFeature
    document.setMarkdown(f"\n{text}", features.MarkdownDialectGitHub | features.MarkdownNoHTML)


def set_markdown(document: QTextDocument, text: str) -> None:
    """A user's text. If Markdown would still lose a word of it, such as a table's extra cell, it is shown as typed."""
    hidden = _LITERAL.sub(lambda signs: "".join(_STAND_INS[sign] for sign in signs[0]), text)
    parse_markdown(document, hidden)
    editing = QTextCursor(document)
    editing.beginEditBlock()  # so that it is laid out once
    for sign, stand_in in _STAND_INS.items():
        found = document.find(stand_in)
        while not found.isNull():
            found.insertText(sign)
            found = document.find(stand_in, found)
    editing.endEditBlock()
    if not _shows_every_word(document, text):
        document.clear()
        QTextCursor(document).insertText(text, QTextCharFormat())


def _shows_every_word(document: QTextDocument, text: str) -> bool:
    lines = []
    block = document.begin()
    while block.isValid():
        number = block.textList().itemText(block) if block.textList() else ""
        lines.append(f"{number} {block.text()}")
        block = block.next()
    shown = iter(_words("\n".join(lines)))
    return all(word in shown for word in _words(_WORDS_OF_MARKUP.sub(" ", text)))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", html.unescape(text))
