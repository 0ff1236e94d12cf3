"""The view of the preference map, on which a click moves the run."""

from sodesk.gui.widgets.inputs import Choice
from sodesk.gui.widgets.layout import button, column, row, text_label
from sodesk.gui.widgets.scale import SMALL_TEXT
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.runs.preference_map import (
    AXIS_TITLES,
    MAP_PICTURE,
    PREFERENCE_MAP,
    PreferencePage,
    PreferenceSettings,
)
from sodesk.results.runs.preference import AXES, TRIALS
from sodesk.scenario.edits import moved


class PreferenceView(PageView[PreferenceSettings, PreferencePage]):
    TYPE = PREFERENCE_MAP

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.map = self.add_canvas(MAP_PICTURE)
        self.map.pointed.connect(self._move_run)
        self.key = text_label(pixels=SMALL_TEXT, soft=True)
        self.axis = Choice("Vertical axis", lambda i: document.adjust(axis=AXES[i]))
        self.axis.setMinimumContentsLength(20)
        hint = text_label("Click the map to move the run there.", SMALL_TEXT, soft=True)
        self.fit = button(
            "Recentre", lambda: document.adjust(map=None), "Centre the map on the run as it is now"
        )
        self.setLayout(column((self.map, 1), self.key, row("Vertical axis", self.axis, self.fit, (hint, 1))))

    def _move_run(self, x: float, y: float) -> None:
        document = self.document
        page = self.shown
        scene = self.map.scene
        if not (page and scene and scene.read_off and scene.read_off(x, y)):
            return
        winners = page.winners
        map_row, map_column = winners.nearest(x, y)
        values = {
            "start": winners.x[map_column],
            "trials" if page.axis == TRIALS else "doubt": round(winners.y[map_row], 3),
        }
        # The range is held, or each click would shrink the map to the number of trials that it chose.
        document.view = document.view.with_settings(map=list(page.range))
        edits = [moved(document.scenario, (*document.path, key), float(to)) for key, to in values.items()]
        document.edit("move on the map", edits)

    def show_controls(self) -> None:
        self.axis.show_options([AXIS_TITLES[axis] for axis in AXES], AXES.index(self.settings.axis))

    def show_page(self, page: PreferencePage, glide: bool) -> None:
        self.key.setText(page.pictures[MAP_PICTURE].scene.legend)
        super().show_page(page, glide)
