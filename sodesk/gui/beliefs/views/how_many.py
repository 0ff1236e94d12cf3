"""The view of the page How many more?"""

from sodesk import words
from sodesk.core import limits
from sodesk.gui.widgets.inputs import Choice, Field
from sodesk.gui.widgets.layout import column, holding, row
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.beliefs.how_many import (
    CHANCE,
    HOW_MANY,
    LEAST_CHANCE,
    LEAST_FACTOR,
    NARROWEST,
    HowManyPage,
    HowManySettings,
)

_AIMS = {"width": "A narrow interval", "evidence": "Evidence on whether it is fair"}


class HowManyView(PageView[HowManySettings, HowManyPage]):
    TYPE = HOW_MANY

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.canvas = self.add_canvas(CHANCE)
        self.canvas.dragged.connect(lambda key, x, y: self._want(round(y, 2), glide=False))
        self.setLayout(column((self.canvas, 1)))

        self.aim = Choice("Aim", lambda i: document.adjust(aim=list(_AIMS)[i]))
        self.outcome = Choice("Outcome", lambda i: document.adjust(followed=i))
        self.points = Field("Width of the interval, in percentage points", self._enter_width)
        self.factor = Field("Bayes factor", self._enter_factor)
        self.chance = Field("Chance of getting there, in percent", self._enter_chance)
        self._for_width = holding(
            column(row("For", (self.outcome, 1)), row("At most", self.points, "points wide"))
        )
        self._for_evidence = holding(row("At least", self.factor, "to 1"))
        wanted = row("With a chance of", self.chance, "%")
        self.controls.setLayout(
            column(Section("Aim", self.aim, self._for_width, self._for_evidence, wanted, is_open=True))
        )

    def show_controls(self) -> None:
        settings = self.settings
        self.aim.show_text(list(_AIMS.values()), _AIMS[settings.aim])
        self._for_width.setVisible(settings.aim == "width")
        self._for_evidence.setVisible(settings.aim == "evidence")
        self.factor.show_value(words.precise(settings.factor))
        self.chance.show_value(words.precise(100 * settings.chance))

    def show_page(self, page: HowManyPage, glide: bool) -> None:
        super().show_page(page, glide)
        self.outcome.show_options(page.outcomes, page.followed)
        self.points.show_value(words.precise(100 * page.width))

    def _enter_width(self, text: str) -> None:
        """Nothing at all goes back to a width that suits the belief."""
        if not text:
            self.document.adjust(width=None)
        elif (points := self.document.number(text, "%")) is not None:
            self.document.adjust(width=min(max(points / 100, NARROWEST), 1.0))

    def _enter_factor(self, text: str) -> None:
        factor = self.document.number(text)
        if factor is not None:
            either_way = 1 / factor if 0 < factor < 1 else factor
            self.document.adjust(factor=min(max(either_way, LEAST_FACTOR), limits.MAGNITUDE))

    def _enter_chance(self, text: str) -> None:
        percent = self.document.number(text, "%")
        if percent is not None:
            self._want(percent if percent < 1 else percent / 100)

    def _want(self, chance: float, glide: bool = True) -> None:
        self.document.adjust(glide, chance=min(max(chance, LEAST_CHANCE), 1 - LEAST_CHANCE))
