"""The view of the page Prior and data."""

from collections.abc import Sequence

from sodesk import words
from sodesk.core import limits
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Choice, Count, Field
from sodesk.gui.widgets.layout import button, column, row, text_label
from sodesk.gui.widgets.numbers import typed_count
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.beliefs.priors import (
    LEAST_GUESS,
    LETTERS,
    MEETING,
    PRIORS,
    UPDATE,
    PriorsPage,
    PriorsSettings,
)


class PriorsView(PageView[PriorsSettings, PriorsPage]):
    TYPE = PRIORS

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.meeting = self.add_canvas(MEETING)
        self.meeting.dragged.connect(self._drag)
        pictures = row((self.add_canvas(UPDATE), 1), (self.meeting, 1))
        self.setLayout(column((pictures, 1), self.add_grid(MEETING, 3), self.add_remark("change")))

        self.outcome = Choice("Outcome", lambda i: document.adjust(followed=i))
        self.so_far = Field("Observations taken in", lambda text: self._take_in(typed_count(text)), "all")
        self.guesses = Grid("Other priors", len(LETTERS))
        self.guesses.edited.connect(self._enter_guess)
        self.add = button("Add a prior", lambda: self._set_guesses([*self._guesses, 0.5]))
        self.remove = button("Remove", self._remove, "Remove the selected prior")
        self.strength = Count(
            "Trials that each counts as", 1, limits.NEXT_TRIALS, lambda n: document.adjust(False, strength=n)
        )
        counts_as = text_label("Each counts as this many trials:", soft=True)
        self.controls.setLayout(
            column(
                Section(
                    "Data",
                    row("Outcome", (self.outcome, 1)),
                    row("Take in the first", self.so_far),
                    is_open=True,
                ),
                Section(
                    "Other priors",
                    self.guesses,
                    row(self.add, self.remove),
                    counts_as,
                    self.strength,
                    is_open=True,
                ),
            )
        )

    def show_controls(self) -> None:
        settings = self.settings
        self.so_far.show_value(settings.first)
        self.strength.show_value(settings.strength)

    def show_page(self, page: PriorsPage, glide: bool) -> None:
        super().show_page(page, glide)
        self.outcome.show_options(page.outcomes, page.followed)
        rows = list(zip(LETTERS, (words.precise(100 * guess) for guess in page.guesses), strict=False))
        self.guesses.show_rows(["Prior", "Expects, in %"], rows, editable=[1], coloured=True)
        self.add.setEnabled(len(rows) < len(LETTERS))
        self.remove.setEnabled(len(rows) > 1)

    @property
    def _guesses(self) -> list[float]:
        return list(self.settings.guesses or (self.shown.guesses if self.shown else ()))

    def _set_guesses(self, guesses: Sequence[float], glide: bool = True) -> None:
        self.document.adjust(
            glide, guesses=[min(max(each, LEAST_GUESS), 1 - LEAST_GUESS) for each in guesses]
        )

    def _set_guess(self, index: int, guess: float, glide: bool = True) -> None:
        self._set_guesses([guess if i == index else each for i, each in enumerate(self._guesses)], glide)

    def _enter_guess(self, index: int, column: int, text: str) -> None:
        percent = self.document.number(text, "%")
        if percent is not None:
            self._set_guess(index, percent / 100)

    def _remove(self) -> None:
        """The selected prior, or else the last."""
        guesses = self._guesses
        del guesses[min(self.guesses.currentRow(), len(guesses) - 1)]
        self._set_guesses(guesses)

    def _take_in(self, trials: int | None, glide: bool = True) -> None:
        """At the end it stays at the end, so that it follows new observations."""
        is_all = trials is None or (self.shown is not None and trials >= self.shown.trials)
        self.document.adjust(glide, first=None if is_all else trials)

    def _drag(self, key: str, x: float, y: float) -> None:
        if key == "now":
            self._take_in(round(10 ** min(x, 15)), glide=False)
        else:
            self._set_guess(int(key.removeprefix("guess ")), round(y, 2), glide=False)
