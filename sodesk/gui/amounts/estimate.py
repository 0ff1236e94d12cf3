"""The view of an amount: its curve with the prior's handles, the trees that use it, and a field for measurements."""

import re
from concurrent.futures import Future
from functools import partial

from sodesk.gui.amounts.importing import ImportDialog, add_measurements
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Field, Toggle
from sodesk.gui.widgets.layout import button, column, row
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.worker import Worker
from sodesk.gui.workspace.workspace import Workspace, tools
from sodesk.pages.amounts.estimate import ESTIMATE, FIGURES, REMARKS, AmountSettings
from sodesk.pages.amounts.picture import AMOUNT_PICTURE, Axes
from sodesk.pages.page import Page
from sodesk.pages.trees.amount_users import verdicts_of_users
from sodesk.scenario.amounts import edits
from sodesk.scenario.edits import dragged_to

_BETWEEN_MEASUREMENTS = re.compile(r"\s*;\s*|,\s+|\s+(?=[-+.$¢-¥₠-₿]*\d)")
_REACH = 0.5
"""How far past an end of the axis a handle can be dragged, as a share of its length. The axis then refits."""


class EstimateView(PageView[AmountSettings, Page]):
    TYPE = ESTIMATE

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.curve = self.add_canvas(AMOUNT_PICTURE)
        self.curve.dragged.connect(self._drag)
        self.curve.dropped.connect(lambda _: document.commit("drag the amount"))
        self.users = Grid("Trees that use it", 3)
        self.users.setToolTip("Double-click a tree to go to it")
        self.users.cellActivated.connect(self._go_to_user)
        self.users.setWordWrap(True)
        self.users.hide()
        self._users: list[str] = []
        self._subject: object = None
        self._users_worker = Worker(self)
        self.measure = Field("Add measurements", self._measure, "one, or several with spaces between")
        self.import_column = button(
            "Import a column…", self._import, "From a spreadsheet, a CSV file or pasted text"
        )
        self.zoom = Toggle("Zoom to the posterior", lambda on: document.adjust(zoom=on or None))
        bar = tools(row("Add measurements", (self.measure, 1), self.import_column, self.zoom))
        remarks = map(self.add_remark, REMARKS)
        self.setLayout(column((self.curve, 1), *remarks, self.add_grid(FIGURES), self.users, bar))

    @property
    def settings(self) -> AmountSettings:
        """The axes hold still during a drag."""
        settings = super().settings
        scene = self.curve.scene
        if not (self.document.is_previewing and scene):
            return settings
        return settings.model_copy(update={"held_axes": Axes(scene.x, scene.y)})

    def _drag(self, key: str, across: float, _: float) -> None:
        if self.curve.scene is None:
            return
        axis = self.curve.scene.x
        length = axis.high - axis.low
        low = axis.low - _REACH * length
        high = axis.high + _REACH * length
        value = float(axis.value(min(max(across, low), high)))
        rounded = partial(
            dragged_to, low=-float("inf"), high=float("inf"), span=value if axis.log else length
        )
        self.document.preview(edits.drag(self.document.committed, self.document.name, key, value, rounded))

    def _measure(self, text: str) -> None:
        """What is refused stays in the field."""
        document = self.document
        values = []
        for piece in filter(None, _BETWEEN_MEASUREMENTS.split(text)):
            value = document.number(piece, document.unit)
            if value is None:
                return
            values.append(value)
        if not values or add_measurements(
            document, partial(edits.measure, document.scenario, document.name, values)
        ):
            self.measure.clear()
        else:
            self.measure.setModified(True)

    def _import(self) -> None:
        ImportDialog(self, self.document, self.document.name).open()

    def _go_to_user(self, index: int) -> None:
        self.document.select(f"trees.{self._users[index]}")

    def _show_users(self, outcome: Future[dict[str, str]]) -> None:
        verdicts = outcome.result()
        self._users = list(verdicts)
        self.users.show_rows(["Tree", "What it now advises"], list(verdicts.items()))
        self.users.setVisible(bool(verdicts))

    def show_page(self, page: Page, glide: bool) -> None:
        super().show_page(page, glide)
        self.zoom.setChecked(self.settings.zoom)
        self.zoom.setVisible(len(page.tables[FIGURES].rows) > 1)
        document = self.document
        if self._subject != (document.token, document.name):
            self._subject = (document.token, document.name)
            self.users.hide()
        self._users_worker.start(
            partial(verdicts_of_users, document.scenario, document.name, refine=not document.is_previewing),
            self._show_users,
        )
