"""The choice of what a page on information is about."""

from sodesk.gui.widgets.inputs import Choice
from sodesk.gui.workspace.document import Document
from sodesk.pages.information.subjects import Subject, subject_text


class SubjectChoice(Choice):
    """Picks a belief, an amount or a study. The panel's buttons then observe the same belief."""

    def __init__(self, document: Document, name: str) -> None:
        super().__init__(name, lambda index: self.pick(self._choices[index]))
        self._choices: list[str] = []
        self._document = document
        self.setMinimumContentsLength(14)

    def pick(self, name: str) -> None:
        if name in self._document.scenario.beliefs:
            self._document.adjust(True, subject=name, observed=name)
        else:
            self._document.adjust(True, subject=name)

    def show_subject(self, subject: Subject) -> None:
        self._choices = subject.choices
        texts = {name: subject_text(name, subject.has_amounts) for name in subject.choices}
        self.show_text(list(texts.values()), texts.get(subject.name, ""))
