"""The views of the best policy's map, and of playing against it."""

from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy

from sodesk.core import limits
from sodesk.gui.widgets.inputs import Choice, Count, Field, Toggle
from sodesk.gui.widgets.layout import as_tip, button, column, escaped, holding, row, text_label
from sodesk.gui.widgets.scale import SMALL_TEXT
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.runs.play import BEST_PICTURE, OPTIONS_TABLE, OWN_PICTURE, PLAY, PlayPage, PlaySettings
from sodesk.pages.runs.play_picture import option_symbol
from sodesk.pages.runs.policy import KEY, LOWER_PICTURE, POLICY, UPPER_PICTURE, PolicyPage, PolicySettings

_BUTTONS_A_ROW = 4
_NUMBER_KEYS = 9
_BUTTON_PIXELS = 34


class PolicyView(PageView[PolicySettings, PolicyPage]):
    TYPE = POLICY

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.upper_map = self.add_canvas(UPPER_PICTURE)
        self.lower_map = self.add_canvas(LOWER_PICTURE)
        self.key = self.add_remark(KEY, text_label(pixels=SMALL_TEXT, soft=True))
        self.last = Choice("Played last", lambda i: self.document.adjust(last=i - 1 if i else None))
        self.last.setMinimumContentsLength(16)
        self._last_row = holding(row("Played last", self.last))
        self.whole = Toggle("Finer map (slow)", lambda on: self.document.adjust(whole=on or None))
        self.whole.hide()
        self.setLayout(
            column(
                (row((self.upper_map, 1), (self.lower_map, 1)), 1),
                self.key,
                row(self._last_row, None, self.whole),
            )
        )

    def show_controls(self) -> None:
        run = self.document.scenario.runs[self.document.name]
        last = self.settings.last_in(run)
        labels = ["nothing yet", *(option.label for option in run.options)]
        self.last.show_options(labels, 0 if last is None else last + 1)
        self._last_row.setVisible(bool(run.switch_cost))
        self.whole.setChecked(self.settings.whole)

    def show_page(self, page: PolicyPage, glide: bool) -> None:
        super().show_page(page, glide)
        self.whole.setVisible(page.is_abridged or self.settings.whole)


class PlayView(PageView[PlaySettings, PlayPage]):
    """A game is part of the view: it changes no belief and no result."""

    TYPE = PLAY

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.own = self.add_canvas(OWN_PICTURE)
        self.best = self.add_canvas(BEST_PICTURE)
        self.table = self.add_grid(OPTIONS_TABLE, 4)
        self.options: list[QPushButton] = []
        self._option_grid = QGridLayout()
        self.again = button("Start again", partial(document.adjust, moves=None), "With the same luck")
        self.new_luck = button(
            "New luck", lambda: self._set_luck(self.settings.luck + 1), "Hide other true probabilities"
        )
        self.hints = Toggle(
            "Show what the best policy would do", lambda on: document.adjust(hints=on or None)
        )
        pictures = row((self.own, 1), (self.best, 1))
        footer = row(self.hints, None, self.again, self.new_luck)
        self.setLayout(column((pictures, 1), self.table, self._option_grid, footer))

        self.luck = Field("Luck number", self._type_luck)
        self.luck.setToolTip("Everyone who plays this run with the same number has the same luck")
        self.stride = Count(
            "Trials a click", 1, limits.RUN_TRIALS, lambda trials: document.adjust(stride=trials)
        )
        settings = Section(
            "Play", row("Luck number", self.luck), row("Trials a click", self.stride), is_open=True
        )
        self.controls.setLayout(column(settings))

    def _take(self, option: int) -> None:
        settings = self.settings
        moves = settings.moves_in(self.document.scenario.runs[self.document.name])
        self.document.adjust(moves=[*moves, *[option] * settings.stride][: limits.RUN_TRIALS])

    def _set_luck(self, luck: int) -> None:
        self.document.adjust(luck=luck, moves=None)

    def _type_luck(self, text: str) -> None:
        number = self.document.number(text or "0")
        if number is not None:
            self._set_luck(abs(round(number)))

    def _add_option_button(self) -> None:
        index = len(self.options)
        added = button("", partial(self._take, index))
        added.setMinimumHeight(_BUTTON_PIXELS)
        added.setSizePolicy(
            QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed
        )  # a long label widens nothing
        if (
            index < _NUMBER_KEYS
        ):  # a button's own shortcut clicks late, and would lose keys that are pressed fast
            QShortcut(QKeySequence(str(index + 1)), added, added.click)
        self.options.append(added)
        self._option_grid.addWidget(added, *divmod(index, _BUTTONS_A_ROW))

    def show_controls(self) -> None:
        options = self.document.scenario.runs[self.document.name].options
        while len(self.options) < len(options):
            self._add_option_button()
        for index, control in enumerate(self.options):
            control.setVisible(index < len(options))
        for index, (control, option) in enumerate(zip(self.options, options, strict=False)):
            key = f" (key {index + 1})" if index < _NUMBER_KEYS else ""
            control.setText(f"{option_symbol(index)}  {escaped(option.label)}")
            control.setAccessibleName(f"Play {option.label}")
            control.setToolTip(as_tip(f"Play {option.label}{key}"))
        settings = self.settings
        self.hints.setChecked(settings.hints)
        self.again.setEnabled(bool(settings.moves))
        self.luck.show_value(settings.luck)
        self.stride.show_value(settings.stride)

    def show_page(self, page: PlayPage, glide: bool) -> None:
        super().show_page(page, glide)
        if page.is_over and any(control.hasFocus() for control in self.options):
            self.own.setFocus()  # or the next press of Space would fall on a button that clears the game
        for control in self.options:
            control.setEnabled(not page.is_over)
