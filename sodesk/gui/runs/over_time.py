"""The view of how a run unfolds."""

from sodesk.gui.widgets.inputs import Choice
from sodesk.gui.widgets.layout import button, column, row, text_label
from sodesk.gui.widgets.scale import SMALL_TEXT
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.page import Page
from sodesk.pages.runs.over_time import FALLEN_PICTURE, FAN_PICTURE, OVER_TIME, OverTimeSettings


class OverTimeView(PageView[OverTimeSettings, Page]):
    TYPE = OVER_TIME

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.fan = self.add_canvas(FAN_PICTURE)
        self.fallen = self.add_canvas(FALLEN_PICTURE)
        self.option = Choice("Option", lambda i: document.adjust(option=i or None))
        self.option.setMinimumContentsLength(16)
        self.again = button("Other sample runs", lambda: document.adjust(samples=self.settings.samples + 1))
        self.key = text_label(pixels=SMALL_TEXT, soft=True)
        pictures = row((self.fan, 3), (self.fallen, 2))
        self.setLayout(column((pictures, 1), self.key, row("Option", self.option, self.again, None)))

    def show_controls(self) -> None:
        run = self.document.scenario.runs[self.document.name]
        self.option.show_options([option.label for option in run.options], self.settings.option_in(run))

    def show_page(self, page: Page, glide: bool) -> None:
        legends = (picture.scene.legend for picture in page.pictures.values())
        self.key.setText(" ".join(filter(None, legends)))
        super().show_page(page, glide)
