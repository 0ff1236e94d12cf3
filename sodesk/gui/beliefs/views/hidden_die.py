"""The view of the hidden coin or die: hide one, throw it, reveal it."""

import re
import secrets
from functools import partial

from PySide6.QtWidgets import QLineEdit

from sodesk.gui.beliefs.views.density import DensityBox
from sodesk.gui.widgets.inputs import typed_number
from sodesk.gui.widgets.layout import button, column, primary, row, text_label
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.beliefs.hidden_die import HIDDEN_DIE
from sodesk.pages.beliefs.shared import DENSITY, BeliefPage, DensitySettings
from sodesk.scenario.beliefs import secret_edits
from sodesk.scenario.edits import put
from sodesk.scenario.models import Number

_MOST_SEED_DIGITS = 15


def _typed_proportions(text: str) -> list[Number]:
    """A comma may be a decimal mark, so it separates only before a space, or where nothing else does."""
    fields = re.split(r"[\s;:]+|,\s+", text.strip().replace("%", ""))
    if len(fields) == 1:
        fields = fields[0].split(",")
    return [typed_number(field) for field in fields]


class HiddenDieView(PageView[DensitySettings, BeliefPage]):
    TYPE = HIDDEN_DIE

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.density = DensityBox(self.document, self.add_canvas(DENSITY))
        self.throws = [button(f"Throw {times:,}", partial(self._throw, times)) for times in (1, 10, 1000)]
        self.reveal = button("Reveal", self._reveal, "Show the true probabilities")
        self.reveal.setCheckable(True)
        self.setLayout(column((self.density, 1), row(*self.throws, self.reveal)))

        self.drawn = button(
            "Hide one at random", lambda: self._hide(None), "Its true probabilities are drawn from the prior"
        )
        primary(self.drawn)
        self.typed = QLineEdit()
        self.typed.setAccessibleName("The hidden probabilities")
        self.typed.setToolTip("A number for each outcome, in any proportion")
        self.typed.returnPressed.connect(self._hide_typed)
        self.chosen = button("Hide it", self._hide_typed)
        self.seed = QLineEdit(placeholderText="any")
        self.advice = text_label(soft=True)
        own = column("Or choose its probabilities:", row(self.typed, self.chosen))
        section = Section(
            "Mystery coin or die", self.drawn, own, row("Seed", self.seed), self.advice, is_open=True
        )
        self.controls.setLayout(column(section))

    def show_controls(self) -> None:
        document = self.document
        belief = document.scenario.beliefs[document.name]
        secret = belief.secret
        example = (
            "70 30" if len(belief.outcomes) == 2 else " ".join(["2", *["1" for _ in belief.outcomes[1:]]])
        )
        self.typed.setPlaceholderText(f"such as {example}")
        for control in (*self.throws, self.reveal):
            control.setEnabled(secret is not None)
        self.reveal.setChecked(bool(secret and secret.revealed))
        if secret_edits.home_of(document.scenario, document.name) == document.name:
            advice = "A new one starts with no throws."
        else:
            advice = "A new one goes into a copy of this belief, to keep your observations."
        self.advice.setText(f"This one has the seed {secret.seed}. {advice}" if secret else advice)

    def show_page(self, page: BeliefPage, glide: bool) -> None:
        super().show_page(page, glide)
        self.density.show_page(page)

    def _hide_typed(self) -> None:
        self._hide(_typed_proportions(self.typed.text()))

    def _hide(self, proportions: list[Number] | None) -> None:
        document = self.document
        typed = self.seed.text().strip()
        seed = (
            int(typed) if typed.isdecimal() and len(typed) <= _MOST_SEED_DIGITS else secrets.randbelow(10**6)
        )
        home = secret_edits.home_of(document.scenario, document.name)
        edits = partial(secret_edits.hide, document.scenario, document.name, seed, proportions)
        if document.edit("hide a coin or a die", edits, f"beliefs.{home}"):
            self.typed.clear()
            self.throws[0].setFocus()
            document.adjust(page=HIDDEN_DIE.id)

    def _throw(self, times: int) -> None:
        document = self.document
        document.edit(f"throw {times:,}", lambda: secret_edits.throw(document.scenario, document.name, times))

    def _reveal(self) -> None:
        path = (*self.document.path, "secret", "revealed")
        self.document.edit("reveal", [put(path, self.reveal.isChecked() or None)])
