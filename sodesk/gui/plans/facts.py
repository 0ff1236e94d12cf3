"""The page that reasons over all the ways that a plan can go, one fact at a time."""

from PySide6.QtWidgets import QListWidget

from sodesk import words
from sodesk.core.graph.graph import Kind
from sodesk.core.numbers import TooBigError
from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Scene
from sodesk.drawing.trees.drawing import TreeDrawing
from sodesk.gui.trees.view import TreeView
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.layout import column, holding, row, text_label
from sodesk.gui.workspace.tabs import Page
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.plans.pictures import fact_scene
from sodesk.results.figures import NoFigure
from sodesk.results.plans.plan import analyse_plan
from sodesk.results.plans.worlds import Contingencies, contingencies
from sodesk.scenario.check import fault_of

_MOST_SETS = 200


def _label_lines(worlds: Contingencies, fact: str) -> list[str]:
    try:
        label = worlds.label(fact)
    except TooBigError as error:
        return [f"too big: {error}"]
    lines = [
        f"{'or ' * bool(i)}{' and '.join(map(str, each)) or 'whatever happens'}"
        for i, each in enumerate(label[:_MOST_SETS])
    ]
    return (lines or ["never"]) + [f"or {len(label) - _MOST_SETS:,} more"] * (len(label) > _MOST_SETS)


class FactsPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.tree, self.curve, self.facts = (
            TreeView(document, "The worlds"),
            Canvas("The fact's real probability"),
            Grid("Facts", 7, True),
        )
        self.tree.prefix, self._names = "worlds ", list[str]()
        self.facts.chosen.connect(lambda i: document.adjust(fact=self._names[i]))
        self.label, self.why = QListWidget(), text_label()
        self.label.setAccessibleName("The fact's label")
        self.label.setWordWrap(True)
        caption = text_label("Its label: it is sure to hold at the end if", soft=True)
        lower = holding(row((column(caption, self.label), 3), (self.curve, 2)))
        lower.setFixedHeight(170)
        self.setLayout(column((self.tree, 1), row((self.why, 1), self.tree.tools), lower))
        self.controls.setLayout(column(self.facts))

    def show_controls(self) -> None:
        self.facts.setVisible(not fault_of(self.document.scenario, *self.document.path))

    def draw(self, glide: bool) -> None:
        analysis = analyse_plan(self.document.scenario, self.document.name)
        world, wanted = analysis.plan.world, self.document.view.setting("fact", "")
        names = list(world.facts)
        if not names:
            raise NoFigure("describe some facts first")
        fact = (
            wanted
            if wanted in world.facts
            else next((goal.when[0] for goal in analysis.plan.model.goals if goal.when), names[0])
        )

        def compute() -> tuple[Contingencies, list[str], list[str], tuple[Scene, float, str]]:
            worlds, chances = (
                contingencies(analysis, False),
                analysis.chances(list(world.facts.values()), analysis.policy),
            )
            return (
                worlds,
                [*map(words.percent, chances)],
                _label_lines(worlds, fact),
                fact_scene(analysis.plan.name, analysis, fact),
            )

        def show(found: tuple[Contingencies, list[str], list[str], tuple[Scene, float, str]]) -> None:
            worlds, chances, lines, (scene, mean, interval) = found
            spots = self.tree.arrange(worlds).spots
            lit = [
                spot
                for spot in spots
                if (situation := worlds.situation(spot)) is not None
                and world.domain.holds(situation, world.facts[fact])
            ]
            spot = (
                self.tree.spot
                if self.tree.path
                else next((each for each in lit if each.kind == Kind.END), spots[-1])
            )
            self.tree.show_drawing(
                TreeDrawing(
                    self.tree.plan, spot if self.tree.path else None, tints=dict.fromkeys(map(id, lit), 2)
                )
            )
            self.why.setText(f"At {spot.route}: {worlds.why(fact, spot)}")
            self._names = names
            self.facts.show_rows(["Fact", "At the end"], list(zip(names, chances, strict=True)))
            self.facts.show_current(names.index(fact))
            self.label.clear()
            self.label.addItems(lines)
            self.curve.show_scene(scene, glide)
            doubt = f" (95%: {interval})" * bool(interval)
            self.workspace.verdict.setText(
                f"{words.named(fact)} holds at the end with probability {words.number(mean)}{doubt}. It holds wherever the plan is lit."
            )

        self.workspace.later(compute, show, self.tree, self.curve)
