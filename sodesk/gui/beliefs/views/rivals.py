"""The view of the page Other theories."""

from functools import partial

from sodesk import words
from sodesk.core import limits
from sodesk.core.numbers import decimals_at
from sodesk.gui.widgets.inputs import Choice, Count, Field, Toggle
from sodesk.gui.widgets.layout import column, row, text_label
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.beliefs.rivals.page import (
    BY_TRUTH,
    EXPLANATION,
    OPINIONS,
    RIVALS,
    RUNNING,
    TABLE,
    RivalsPage,
    RivalsSettings,
)
from sodesk.pages.beliefs.rivals.texts import MONEY, PAYOFF, SHORT_NAMES, WORLDS


class RivalsView(PageView[RivalsSettings, RivalsPage]):
    TYPE = RIVALS

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self._held_range: tuple[float, float] | None = None
        self.opinions = self.add_canvas(OPINIONS)
        self.running = self.add_canvas(RUNNING)
        self.by_truth = self.add_canvas(BY_TRUTH)
        for canvas in (self.opinions, self.by_truth):
            canvas.dragged.connect(self._drag)
            canvas.dropped.connect(self._drop)
        self.table = self.add_grid(TABLE, len(SHORT_NAMES))
        self.setLayout(
            column((row((self.opinions, 1), (self.running, 1), (self.by_truth, 1)), 1), self.table)
        )

        self.outcome = Choice("Bet on", lambda i: document.adjust(counted=i, price=None, truth=None))
        self.price = Field("Price of a ticket", partial(self._enter, "price", MONEY.name, PAYOFF))
        self.bets = Count("Number of bets", 1, limits.RIVAL_BETS, lambda n: document.slide(bets=n))
        self.learning = Toggle(
            "Learn from each trial",
            lambda on: document.adjust(learning=on),
            "Or else each repeats its first choice",
        )
        self.world = Choice("The true probability is", lambda i: document.adjust(world=list(WORLDS)[i]))
        self.truth = Field("True probability", partial(self._enter, "truth", "%", 100))
        self.caution = Field("The interval's s", self._enter_caution)
        bet = [row("Bet on", (self.outcome, 1)), row("Price, $", self.price), row("Bets", (self.bets, 1))]
        world = column(
            text_label("The true probability is", soft=True), self.world, row("Given, %", self.truth)
        )
        self.controls.setLayout(
            column(
                Section("The bets", *bet, self.learning, is_open=True),
                Section("The world", world, is_open=True),
                Section("The theories", text_label(EXPLANATION, soft=True), row("s", self.caution)),
            )
        )

    @property
    def settings(self) -> RivalsSettings:
        return super().settings.model_copy(update={"held_range": self._held_range})

    def show_controls(self) -> None:
        settings = self.settings
        self.bets.show_value(settings.bets)
        self.learning.setChecked(settings.learning)
        self.world.show_options(list(WORLDS.values()), list(WORLDS).index(settings.world))
        self.caution.show_value(words.precise(settings.caution))

    def show_page(self, page: RivalsPage, glide: bool) -> None:
        super().show_page(page, glide)
        contest = page.contest
        self.outcome.show_options(page.outcomes, contest.outcome)
        self.price.show_value(words.precise(PAYOFF * contest.price))
        self.truth.show_value(words.precise(100 * contest.truth) if contest.is_truth_given else None)

    def _set(self, setting: str, probability: float, glide: bool) -> None:
        """To give the true probability is to leave a world in which it is drawn."""
        changes: dict[str, object] = {setting: min(max(probability, 0.0), 1.0)}
        if setting == "truth" and self.settings.world != "informed":
            changes["world"] = "fixed"
        self.document.adjust(glide, **changes)

    def _enter(self, setting: str, unit: str, scale: float, text: str) -> None:
        if not text:
            self.document.adjust(True, **{setting: None})
        elif (number := self.document.number(text, unit)) is not None:
            self._set(setting, number / scale, glide=True)

    def _enter_caution(self, text: str) -> None:
        if not text:
            self.document.adjust(caution=None)
        elif (number := self.document.number(text)) is not None:
            if 0 < number <= limits.COUNT:
                self.document.adjust(caution=number)
            else:
                self.show_controls()
                self.document.refused.emit(
                    f"The interval's s must be above 0, and at most {limits.COUNT:,.0f}."
                )

    def _drag(self, key: str, x: float, y: float) -> None:
        if scene := self.opinions.scene:
            low, high = self._held_range = self._held_range or (scene.x.low, scene.x.high)
            self._set(key, round(min(max(x, low), high), decimals_at((high - low) / 2, 2)), glide=False)

    def _drop(self, key: str) -> None:
        self._held_range = None
        self.workspace.refresh(glide=True)
