"""The choice of what a page on information is about."""

from sodesk.gui.widgets.inputs import Choice
from sodesk.gui.workspace.document import Document
from sodesk.pages.information.subjects import Subject, subject_text
from sodesk.scenario.edits import value_at

_COSTS = ("trial_cost", "fixed_cost")


class SubjectChoice(Choice):
    """Picks a belief, an amount or a study. The panel's buttons then observe the same belief.

    A tree's costs were typed for one subject, so only a choice that stands beside them, `with_costs`, may change it.
    """

    def __init__(self, document: Document, name: str, *, with_costs: bool = False) -> None:
        super().__init__(name, lambda index: self.pick(self._choices[index]))
        self._choices: list[str] = []
        self._document = document
        self._with_costs = with_costs
        self.setMinimumContentsLength(14)

    def pick(self, name: str) -> None:
        document = self._document
        is_priced = any(value_at(document.scenario, (*document.path, key)) for key in _COSTS)
        settings: dict[str, str | None] = {"subject": name, "known": None}
        if is_priced and not self._with_costs:
            settings = {"known": name}
        if name in document.scenario.beliefs:
            settings["observed"] = name
        document.adjust(True, **settings)

    def keep(self) -> None:
        """Save what is shown by default, so that a belief which is added later does not take its place."""
        if self.currentIndex() >= 0:
            self._document.adjust(False, subject=self._choices[self.currentIndex()])

    def show_subject(self, subject: Subject) -> None:
        self._choices = subject.choices
        texts = {name: subject_text(name, subject.has_amounts) for name in subject.choices}
        self.show_text(list(texts.values()), texts.get(subject.name, ""))
