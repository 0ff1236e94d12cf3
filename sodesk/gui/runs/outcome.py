"""The view of where each option ends, under a utility that can be dragged."""

from sodesk.gui.utilities.canvas import UtilityCanvas
from sodesk.gui.widgets.inputs import Toggle
from sodesk.gui.widgets.layout import button, column, row, set_stretch, text_label
from sodesk.gui.widgets.scale import SMALL_TEXT
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace, tools
from sodesk.pages.runs.outcome import ENDINGS_PICTURE, OPTIONS_TABLE, OUTCOME, OutcomePage, OutcomeSettings
from sodesk.pages.utilities.pictures import UTILITY_PICTURE
from sodesk.results.runs.over_time import SIMULATED_RUNS


class OutcomeView(PageView[OutcomeSettings, OutcomePage]):
    TYPE = OUTCOME

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.utility = UtilityCanvas(document)
        self.add_canvas(UTILITY_PICTURE, self.utility)
        self.endings = self.add_canvas(ENDINGS_PICTURE)
        self.utility.keep_room_for_scroll_bar()
        self.endings.keep_room_for_scroll_bar()
        self.table = self.add_grid(OPTIONS_TABLE, 3)
        self.as_certain = Toggle(
            "Table: if the probabilities were exact", lambda on: document.adjust(certain=on or None)
        )
        self.as_certain.setToolTip(
            "Treat each estimated probability as certain in the table, to see what ignoring your doubt would say"
        )
        self.key = text_label(pixels=SMALL_TEXT, soft=True)
        self.simulate = Toggle("Simulate", lambda on: document.adjust(simulation=1 if on else None))
        self.simulate.setToolTip(f"Play {SIMULATED_RUNS:,} random runs, and show where they end as dots")
        self.again = button("Again", lambda: document.adjust(simulation=self.settings.simulation + 1))
        below = row((self.key, 1), tools(row(self.again, self.simulate, self.as_certain)))
        self._column = column((self.utility, 2), self.endings, below, tools(self.table))
        self.setLayout(self._column)

    @property
    def settings(self) -> OutcomeSettings:
        """The axes hold still during a drag."""
        settings = super().settings
        if not (self.document.is_previewing and self.endings.scene and self.utility.scene):
            return settings
        held = {"held_positions": self.endings.scene.x, "held_height": self.utility.scene.y}
        return settings.model_copy(update=held)

    def show_controls(self) -> None:
        is_simulating = self.settings.simulation != 0
        self.simulate.setChecked(is_simulating)
        self.as_certain.setChecked(self.settings.certain)
        self.again.setVisible(is_simulating)
        rows = len(self.document.scenario.runs[self.document.name].options)
        set_stretch(self._column, self.endings, 1 + max(rows, 2))

    def show_page(self, page: OutcomePage, glide: bool) -> None:
        self.utility.set_subject(page.utility_name, ("runs", page.name))
        self.as_certain.setVisible(page.is_uncertain)
        self.key.setText(page.pictures[ENDINGS_PICTURE].scene.legend)
        super().show_page(page, glide)
