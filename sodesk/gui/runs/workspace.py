"""The Run workspace."""

from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Scene
from sodesk.gui.runs.outcome import OutcomePage
from sodesk.gui.runs.preference import PreferencePage
from sodesk.gui.runs.unfolding import UnfoldingPage
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.layout import column
from sodesk.gui.workspace.form import Form
from sodesk.gui.workspace.tabs import Page, PagedWorkspace
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.runs.pictures import agents_scene, bandit_scene
from sodesk.results.runs import bandit
from sodesk.results.runs.run import analyse_run


class AgentsPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.canvas, self.form = Canvas("What each agent can expect"), Form(self.document)
        self.form.toggle("Have sodesk eval solve for switching too", "switching")
        self.setLayout(column((self.canvas, 1), self.form))

    def draw(self, glide: bool) -> None:
        analysis, name = analyse_run(self.document.scenario, self.document.name), self.document.name
        self.form.refresh()
        self.workspace.picture(
            self.canvas, lambda: (agents_scene(name, analysis), analysis.agents_verdict()), glide
        )


class BanditPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.canvas, self.table = Canvas("Three ways to switch"), Grid("The next trial", 5)
        self.setLayout(column((self.canvas, 1), self.table))

    def draw(self, glide: bool) -> None:
        analysis, name = analyse_run(self.document.scenario, self.document.name), self.document.name

        def show(scene: Scene) -> None:
            self.canvas.show_scene(scene, glide)
            self.table.show_rows(*bandit.table(analysis), coloured=True)
            self.workspace.verdict.setText(bandit.verdict(analysis))

        self.workspace.later(lambda: bandit_scene(name, analysis), show, self.canvas)


class RunWorkspace(PagedWorkspace):
    PAGES = {  # noqa: RUF012
        "Outcome": OutcomePage,
        "Unfolding": UnfoldingPage,
        "Preference map": PreferencePage,
        "Living with it": AgentsPage,
        "Bandit": BanditPage,
    }
