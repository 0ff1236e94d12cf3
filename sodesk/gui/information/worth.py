"""The pages of what finding out is worth, and of where each option is right."""

from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Scene
from sodesk.gui.widgets.inputs import Choice, Field, Toggle
from sodesk.gui.widgets.layout import column, holding, row, text_label
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.tabs import Page
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.information.pictures import gain_scenes, ranking_scene, regions_over
from sodesk.results.figures import NoFigure
from sodesk.results.information import ranking as information
from sodesk.results.information.ranking import Ranking, Worth
from sodesk.results.plans.plan import analyse_plan
from sodesk.results.trees.tree import TreeAnalysis, analyse_tree

_KEY = "Bar: know the real odds (EVPPI).  ◆ Know the outcome (the textbook's EVPI)."


def selected_analysis(document: Document) -> TreeAnalysis:
    """A plan is folded as a tree is."""
    scenario, name = document.scenario, document.name
    return analyse_plan(scenario, name).tree if document.section == "plans" else analyse_tree(scenario, name)


class Subject(Choice):
    """Which belief or study a page is about. The panel's buttons observe the same one."""

    def __init__(self, document: Document) -> None:
        super().__init__("About", lambda _: self.pick(self.currentText()))
        self._document = document
        self.setMinimumContentsLength(14)

    def pick(self, name: str) -> None:
        self._document.adjust(
            True, subject=name, **({"observed": name} if name in self._document.scenario.beliefs else {})
        )

    def show_subjects(self, analysis: TreeAnalysis, single: bool = False) -> tuple[str, ...]:
        """Returns the beliefs of the chosen one."""
        subjects = {
            key: names
            for key, names in information.subjects_of(analysis).items()
            if not single or names == (key,)
        }
        self.show_text(list(subjects), self._document.view.setting("observed" if single else "subject", ""))
        return subjects.get(self.currentText(), ())

    def needed(self, analysis: TreeAnalysis, single: bool = False) -> tuple[str, ...]:
        if names := self.show_subjects(analysis, single):
            return names
        raise NoFigure("all the odds here are taken as known; turn a chance node into a belief first")


class ConstantGain(QWidget):
    """Eq. 23's other gain: the same amount whenever today's choice would turn out wrong."""

    def __init__(self, document: Document, text: str) -> None:
        super().__init__()
        self._document = document
        self.on, self.amount = (
            Toggle(text, lambda on: document.adjust(constant=100.0 if on else None)),
            Field("The constant gain", self._type),
        )
        self.amount.setFixedWidth(60)
        self.setLayout(row(self.on, self.amount, None))

    def _type(self, text: str) -> None:
        if (number := self._document.number(text)) is not None:
            self._document.adjust(constant=abs(number) or None)

    def refresh(self) -> None:
        constant = self._document.view.setting("constant", 0.0)
        self.on.setChecked(bool(constant))
        self.amount.setEnabled(bool(constant))
        self.amount.show_value(f"{constant or 100:g}")


class _Shown(NamedTuple):
    ranking: Ranking
    bars: Scene
    side: tuple[Scene, Scene] | None


class InformationPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.ranking, self.options, self.gain = (
            Canvas("What each is worth"),
            Canvas("The options"),
            Canvas("The gain"),
        )
        self.ranking.pointed.connect(self._pick)
        self.subject, self.price, self._rows = Subject(document), text_label(bold=True), list[Worth]()
        self.constant = ConstantGain(document, "Only being right counts, and gains")
        self._side = holding(
            column(row("If you knew", (self.subject, 1)), (self.options, 5), (self.gain, 3), self.price)
        )
        left = column((self.ranking, 1), text_label(_KEY, 12, soft=True), self.constant)
        self.setLayout(row((left, 1), (self._side, 1)))

    def _pick(self, x: float, y: float) -> None:
        if 0 <= -y < len(self._rows) and not self._rows[int(-y)].is_fixed:
            self.subject.pick(self._rows[int(-y)].name)

    def draw(self, glide: bool) -> None:
        analysis, name, constant = (
            selected_analysis(self.document),
            self.document.name,
            self.document.view.setting("constant", 0.0),
        )
        names, subject = self.subject.show_subjects(analysis), self.subject.currentText()
        self.constant.refresh()
        self._side.setVisible(bool(names))

        def present(side: tuple[Scene, Scene] | None, found: Ranking) -> _Shown:
            return _Shown(found, ranking_scene(name, found, subject), side)

        def compute() -> _Shown:
            side = gain_scenes(name, analysis, names) if names else None
            return information.ranking(analysis, constant, partial(present, side))

        def show(shown: _Shown) -> None:
            self._rows = shown.ranking.rows
            self.ranking.show_scene(shown.bars, glide)
            self.workspace.verdict.setText(information.ranking_verdict(shown.ranking))
            for canvas, each in zip((self.options, self.gain), shown.side or (), strict=False):
                canvas.show_scene(each, glide)
            self.price.setText(information.price_sentence(shown.ranking, subject))
            self.price.setVisible(bool(self.price.text()))

        self.workspace.later(compute, show, self.ranking, self.options, self.gain)


class RegionsPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.canvas, self.subject = Canvas("Where each option is right"), Subject(self.document)
        self.corners = [Choice(name, self._choose) for name in ("First outcome", "Second outcome")]
        self._slice = holding(row("Show", self.corners[0], "and", self.corners[1], "against the rest"))
        self.setLayout(column((self.canvas, 1), row("The real odds of", self.subject, self._slice, None)))

    def _choose(self, _: int) -> None:
        self.document.adjust(corners=[choice.currentText() for choice in self.corners])

    def draw(self, glide: bool) -> None:
        analysis, name = selected_analysis(self.document), self.document.name
        (belief,) = self.subject.needed(analysis, single=True)
        outcomes = analysis.tree.beliefs[belief].outcomes
        wanted = [each for each in self.document.view.setting("corners", [""]) if each in outcomes]
        for choice, outcome in zip(
            self.corners, wanted if len(wanted) == 2 else (outcomes[0], outcomes[-1]), strict=True
        ):
            choice.show_text(outcomes, outcome)
        self._slice.setVisible(len(outcomes) > 3)
        corners = tuple(choice.currentIndex() for choice in self.corners)
        self.workspace.picture(
            self.canvas, lambda: regions_over(f"{name} {belief}", analysis, belief, corners), glide
        )
