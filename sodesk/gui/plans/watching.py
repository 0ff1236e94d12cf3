"""The page that watches another agent, and guesses its goal."""

import math
from collections.abc import Callable
from functools import partial

from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Scene
from sodesk.gui.widgets.inputs import MenuButton, Slider
from sodesk.gui.widgets.layout import button, column, row, text_label
from sodesk.gui.workspace.form import Form
from sodesk.gui.workspace.tabs import Page
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.plans.pictures import guess_scenes
from sodesk.results.plans.recognition import guess
from sodesk.scenario.edits import moved, put
from sodesk.scenario.plans import edits as plan_edits
from sodesk.scenario.plans.compile import compile_plan

_NOTCHES = 30
"""Of the slider, for each factor of ten."""


class WatchingPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.goals, self.next, self.seen = (
            Canvas("Its goal"),
            Canvas("Its next action"),
            text_label(soft=True),
        )
        self.did = MenuButton("It did", self._moves)
        self.back = button("Take back", self._take_back)
        self.care = Slider("How careful it is", self._slide, lambda: document.commit("change its care"))
        self.care.setRange(-3 * _NOTCHES, _NOTCHES)
        self.form = Form(document)
        self.form.field("Care", "care", "An action that is worth 1 more is e^care times as likely")
        self.form.setFixedWidth(120)
        controls = row(self.did, self.back, "   Careless", (self.care, 1), "careful   ", self.form)
        self.setLayout(column((row((self.goals, 3), (self.next, 2)), 1), self.seen, controls))

    def _slide(self, notch: int) -> None:
        document = self.document
        document.preview(
            [moved(document.committed, (*document.path, "care"), float(f"{10 ** (notch / _NOTCHES):.2g}"))]
        )

    def _take_back(self) -> None:
        document = self.document
        document.edit(
            "take back an action",
            [put((*document.path, "watched"), document.scenario.plans[document.name].watched[:-1] or None)],
        )

    def _moves(self) -> list[tuple[str, Callable[[], object]]]:
        document, plan = self.document, compile_plan(self.document.scenario, self.document.name)
        actions = plan.world.domain.possible(plan.watched[-1][2] if plan.watched else plan.world.start)
        return [
            (
                action.ending(effect),
                partial(
                    document.edit,
                    "watch an action",
                    plan_edits.watch(document.scenario, plan.name, action.name, effect.label),
                ),
            )
            for action in actions
            for effect in action.effects
        ]

    def show_controls(self) -> None:
        self.form.refresh()

    def draw(self, glide: bool) -> None:
        plan = compile_plan(self.document.scenario, self.document.name)
        steps = [action.ending(effect) for action, effect, _ in plan.watched]
        self.seen.setText(
            f"Watched: {' → '.join(steps)}"
            if steps
            else "Another agent begins at the start, with one of the goals. Say what it does."
        )
        self.back.setEnabled(bool(steps))
        self.did.setEnabled(len(steps) < plan.world.horizon)
        self.care.show_value(round(_NOTCHES * math.log10(max(plan.care, 1e-9))))

        def show(found: tuple[tuple[Scene, Scene], str]) -> None:
            for canvas, scene in zip((self.goals, self.next), found[0], strict=True):
                canvas.show_scene(scene, glide)
            self.workspace.verdict.setText(found[1])

        self.workspace.later(
            lambda: (guess_scenes(plan.name, found := guess(plan)), found.verdict()),
            show,
            self.goals,
            self.next,
        )
