"""The controls of the page Regions."""

from sodesk.gui.information.subject import SubjectChoice
from sodesk.gui.widgets.inputs import Choice
from sodesk.gui.widgets.layout import column, holding, row, text_label
from sodesk.gui.widgets.scale import SMALL_TEXT
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.information.pictures.regions import MOST_OUTCOMES
from sodesk.pages.information.regions import MAP, REGIONS, RegionsPage, RegionsSettings


class RegionsView(PageView[RegionsSettings, RegionsPage]):
    TYPE = REGIONS

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.canvas = self.add_canvas(MAP)
        self.subject = SubjectChoice(self.document, "Belief or amount")
        self.corners = [Choice(name, self._choose) for name in ("First outcome", "Second outcome")]
        self._slice = holding(row("Show", self.corners[0], "and", self.corners[1], "against the rest"))
        self._slice.hide()
        self.legend = text_label(pixels=SMALL_TEXT, soft=True)
        self.setLayout(
            column(
                row("The truth about", self.subject, self._slice, None),
                (self.canvas, 1),
                self.legend,
            )
        )

    def _choose(self, _: int) -> None:
        self.document.adjust(corners=[choice.currentText() for choice in self.corners])

    def show_page(self, page: RegionsPage, glide: bool) -> None:
        self.subject.show_subject(page.subject)
        for choice, outcome in zip(self.corners, page.corners, strict=False):
            choice.show_text(page.outcomes, outcome)
        self._slice.setVisible(len(page.outcomes) > MOST_OUTCOMES)
        self.legend.setText(page.pictures[MAP].scene.legend)
        super().show_page(page, glide)
