"""The page of the hidden coin or die."""

import re
import secrets
from functools import partial

from PySide6.QtWidgets import QLineEdit

from sodesk.drawing.scene import Scene
from sodesk.gui.beliefs.odds import OddsView, shown_analysis
from sodesk.gui.widgets.inputs import typed_number
from sodesk.gui.widgets.layout import button, column, row, text_label
from sodesk.gui.workspace.tabs import Page
from sodesk.gui.workspace.workspace import Workspace
from sodesk.scenario.beliefs import secret_edits
from sodesk.scenario.edits import put

_ADVICE = (
    "Hide a coin or a die on the right. Then throw it, watch the belief close in, and reveal its real odds."
)


class SecretPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.odds = OddsView(self.document)
        self.throws = [button(f"Throw {times:,}", partial(self._throw, times)) for times in (1, 10, 1000)]
        self.reveal = button("Reveal", self._reveal)
        self.reveal.setCheckable(True)
        self.setLayout(column((self.odds, 1), row(*self.throws, self.reveal)))
        self.drawn = button("Hide one drawn from the prior", lambda: self._hide(False))
        self.typed = QLineEdit(placeholderText="odds, such as 7 3")
        self.typed.setAccessibleName("The hidden odds")
        self.typed.returnPressed.connect(lambda: self._hide(True))
        self.chosen = button("Hide these", lambda: self._hide(True))
        self.seed = QLineEdit(placeholderText="any")
        self.advice = text_label(soft=True)
        self.controls.setLayout(
            column(self.drawn, row(self.typed, self.chosen), row("Seed", self.seed), self.advice)
        )

    def _hide(self, chosen: bool) -> None:
        document, name, seed = self.document, self.document.name, self.seed.text().strip()
        parts = re.split(r"[\s;:]+|,\s+", self.typed.text().strip().replace("%", ""))
        parts = parts[0].split(",") if len(parts) == 1 else parts  # a comma may also be a decimal mark
        odds = [typed_number(text) for text in parts]
        number = int(seed) if seed.isdecimal() and len(seed) < 16 else secrets.randbelow(10**6)
        home = secret_edits.home_of(document.scenario, name)
        if document.edit(
            "hide a die",
            lambda: secret_edits.hide(document.scenario, name, number, odds if chosen else None),
            f"beliefs.{home}",
        ):
            self.typed.clear()
            self.throws[0].setFocus()
            document.adjust(page="Hidden die")

    def _throw(self, times: int) -> None:
        document = self.document
        document.edit(f"throw {times:,}", lambda: secret_edits.throw(document.scenario, document.name, times))

    def _reveal(self) -> None:
        self.document.edit(
            "reveal",
            [put(("beliefs", self.document.name, "secret", "revealed"), self.reveal.isChecked() or None)],
        )

    def show_controls(self) -> None:
        scenario, name = self.document.scenario, self.document.name
        secret = scenario.beliefs[name].secret
        for control in (*self.throws, self.reveal):
            control.setEnabled(secret is not None)
        self.reveal.setChecked(bool(secret and secret.revealed))
        seed = f"This one has the seed {secret.seed}. " if secret else ""
        copied = secret_edits.home_of(scenario, name) != name
        fate = (
            "goes into a copy of this belief, so your observations are kept"
            if copied
            else "starts with no throws"
        )
        self.advice.setText(f"{seed}A new one {fate}.")

    def draw(self, glide: bool) -> None:
        analysis, make, is_hidden = shown_analysis(self.document), self.odds.maker(), self.reveal.isEnabled()

        def show(scene: Scene) -> None:
            self.workspace.verdict.setText(analysis.truth_verdict() if is_hidden else _ADVICE)
            self.odds.show_odds(analysis, scene, glide)

        self.workspace.later(lambda: make(analysis), show, self.odds.canvas)
