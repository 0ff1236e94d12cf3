"""The controls that let a belief's true probabilities change."""

from PySide6.QtWidgets import QLabel, QWidget

from sodesk.gui.widgets.layout import button, link, row, text_label
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.form import Form
from sodesk.pages.beliefs.timeline import TIMELINE
from sodesk.scenario.beliefs.evidence_edits import allow_change


class ChangeSection(Section):
    """For the panel."""

    def __init__(self, document: Document) -> None:
        form = Form(document)
        form.field("Chance", "change", "The chance of a change after each entry, such as 2%", hint="none")
        advice = "If the true probabilities may change, give the chance of that after each entry, such as 2%."
        super().__init__("Change", text_label(advice, soft=True), form)
        self.form = form


class ChangeNotice(QWidget):
    """A page's remark on a change, with what can be done about it."""

    def __init__(self, document: Document, remark: QLabel) -> None:
        super().__init__()
        self._document = document
        self._remark = remark
        self.allow = button(
            "Allow for change", self._allow, "Let the estimate follow the recent observations"
        )
        self.where = link("See where", lambda: document.adjust(page=TIMELINE.id))
        self.setLayout(row((remark, 1), self.where, self.allow))
        self.hide()

    def refresh(self) -> None:
        """After the remark has been filled in."""
        document = self._document
        self.setVisible(bool(self._remark.text()))
        self.allow.setVisible(not document.scenario.beliefs[document.name].change)
        self.where.setVisible(document.view.settings.get("page") != TIMELINE.id)

    def _allow(self) -> None:
        document = self._document
        document.edit("allow for change", lambda: allow_change(document.scenario, document.name))
