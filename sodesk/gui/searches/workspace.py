"""The Search workspace."""

from sodesk import words
from sodesk.core.numbers import Floats
from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Scene
from sodesk.gui.searches.playing import PlayingPage, selected_search
from sodesk.gui.widgets.layout import row
from sodesk.gui.workspace.tabs import Page, PagedWorkspace
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.searches.pictures import time_scenes


class TimePage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.canvases = [
            Canvas(name) for name in ("The value chosen", "The looks taken", "The value net of cost")
        ]
        self.setLayout(row(*self.canvases))

    def draw(self, glide: bool) -> None:
        analysis, name = selected_search(self.document), self.document.name

        def present(times: Floats, ways: dict[str, Floats]) -> tuple[list[Scene], str]:
            rule, best = (words.number(way[2, -1]) for way in ways.values())
            unit = "seconds" if analysis.compiled.seconds_per_look else "looks"
            verdict = f"With no time, {words.number(analysis.tree.value)}. With {times[-1]:g} {unit}, {list(ways)[1].lower()} nets {best}, and the 1992 rule {rule}."
            return time_scenes(name, analysis, times, ways), verdict

        def show(found: tuple[list[Scene], str]) -> None:
            for canvas, scene in zip(self.canvases, found[0], strict=True):
                canvas.show_scene(scene, glide)
            self.workspace.verdict.setText(found[1])

        self.workspace.later(
            lambda: analysis.prospects.by_time(analysis.method, present), show, *self.canvases
        )


class SearchWorkspace(PagedWorkspace):
    PAGES = {"Search": PlayingPage, "Time allowed": TimePage}  # noqa: RUF012
