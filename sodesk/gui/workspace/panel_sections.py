"""The two sections that end every item's panel."""

from collections.abc import Callable

from sodesk.gui.widgets.inputs import Paragraph
from sodesk.gui.widgets.layout import link, row, text_label
from sodesk.gui.widgets.notes import WholeNotes
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.document import Document
from sodesk.scenario.edits import put


class NotesSection(Section):
    """The selected item's note or, if it has none, the scenario's notes."""

    def __init__(self, document: Document) -> None:
        text = WholeNotes()
        editor = Paragraph("A note on this item", self._save)
        edit = link("", self._toggle_editor)
        super().__init__("Notes", text, editor, row(edit, None))
        self.text = text
        self.editor = editor
        self.edit = edit
        self._document = document
        self._shown: object = None
        self._is_editing = False

    def _save(self, note: str) -> None:
        self._document.edit("change the note", [put((*self._document.path, "note"), note or None)])

    def _toggle_editor(self) -> None:
        self._is_editing = not self._is_editing
        self.refresh()
        if self._is_editing:
            self.editor.setFocus()

    def refresh(self) -> None:
        scenario = self._document.scenario
        section, name = self._document.path
        own = scenario.section(section)[name].note
        note = own or scenario.notes
        if self._shown != (name, self._document.source.name):
            self._shown = (name, self._document.source.name)
            self._is_editing = False
            self.set_open(bool(note))
        self.text.show_markdown(note)
        self.text.setVisible(bool(note) and not self._is_editing)
        self.editor.show_text(own)
        self.editor.setVisible(self._is_editing)
        offer = "Edit the note" if own else "Add a note"
        self.edit.setText("Done" if self._is_editing else offer)


class MethodSection(Section):
    def __init__(self, open_manual: Callable[[], object]) -> None:
        text = text_label(soft=True)
        manual = link("Read more in the manual", open_manual)
        super().__init__("How this is computed", text, row(manual, None))
        self.text = text
        self.manual = manual

    def show_method(self, method: str) -> None:
        self.text.setText(method)
        self.setVisible(bool(method))
