"""Bring in trials: typed, pasted or from a file, with a preview of what will be counted."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from enum import Enum, auto
from itertools import chain
from pathlib import Path
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from sodesk import words
from sodesk.files.disk import ScenarioError
from sodesk.files.labels import names_in, names_text
from sodesk.files.tables import Data, Request, Sheet, TableError, count_trials, read_sheets
from sodesk.files.tables.cells import Names, Suggestion, is_number, key_of
from sodesk.files.tables.forms import stated_tries
from sodesk.files.tables.layout import Table
from sodesk.files.tables.members import Members, guess_members
from sodesk.files.tables.preview import (
    COUNTS,
    GROUPS,
    TOTALS,
    TRIALS,
    Preview,
    guess_roles,
    likeliest_sheet,
    preview,
)
from sodesk.gui.beliefs.data_rows import DataRows
from sodesk.gui.widgets.dialog import Dialog
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Choice, Toggle
from sodesk.gui.widgets.layout import button, escaped, holding, row, text_label
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.worker import Worker
from sodesk.scenario.beliefs.edits import add_data
from sodesk.scenario.beliefs.peers import MOST_USUAL
from sodesk.scenario.check import fault_of
from sodesk.scenario.edits import Edit, apply, free_name
from sodesk.scenario.faults import Fault, quote
from sodesk.scenario.groups import edits as group_edits
from sodesk.scenario.models import Observation

_LONGEST_SHOWN = 20_000
"""Characters. A longer paste is counted without being shown in the box."""
_MOST_GROUPS_SHOWN = 8
_MOST_NOTICES = 6
_FEWEST_REPEATED = 20
"""So many trials do not come again, in the same order, by chance."""
_PASTED = "data"
"""The title of a text that came from no file."""
_WHEN_EMPTY = (
    "A table may have a row for each trial, or counts such as visitors and conversions. "
    "You will see what was understood before anything is added."
)
_WHEN_READ = "Untick a row to leave it out."
_WHEN_ROLES = f"Check what each column holds. {_WHEN_READ}"
_WHOSE = "A group needs to know whose each trial is. Set a column of names to “groups”, or open one member and import there."

T = TypeVar("T")


class _Target(Enum):
    SELECTED = auto()
    """The belief that is selected takes every trial, whatever its group."""
    NEW = auto()
    BY_NAME = auto()
    """Each group goes to the belief of its name, which is made if need be."""
    NEW_GROUP = auto()
    """An item of the kind `groups`, with a new belief for each person or each row."""
    SELECTED_GROUP = auto()
    """Its members take the rows that have their names, and other rows become new members."""


_INTO_A_GROUP = (_Target.NEW_GROUP, _Target.SELECTED_GROUP)


class DataDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document, text: str = "", path: Path | None = None) -> None:
        super().__init__(parent, "Import observations")
        self.resize(720, 660)
        self.worker = Worker(self)
        self._reading = Worker(self)
        """Apart from `worker`, so that a change of options does not drop a file that is being read."""
        self._document = document
        self._belief = document.name if document.section == "beliefs" else None
        self._group = document.name if document.section == "groups" else None
        if self._group and fault_of(document.scenario, "groups", self._group):
            self._group = None
        self._members: Members | None = None
        """How the table would be split, for a group."""
        self._sheets: list[Sheet] = []
        self._preview: Preview | None = None
        self._heading_row: int | None = None
        """If the user has picked it."""
        self._data: Data | None = None
        self._ticks: dict[int, bool] = {}
        self._spellings: dict[str, str] = {}
        self._suggestion: Suggestion | None = None
        self._target = _Target.SELECTED if self._belief else _Target.NEW
        if self._group:
            self._target = _Target.SELECTED_GROUP
        self._targets: list[_Target] = []
        self._is_target_chosen = False
        self._make_controls()
        self._aim(self._target)
        self.text.setFocus()
        if path:
            self.read(path)
        else:
            self._paste(text)

    def _make_controls(self) -> None:
        self.text = QPlainTextEdit(
            tabChangesFocus=True, placeholderText="HTTH     or     3 6 2     or a table from a spreadsheet"
        )
        self.text.setAccessibleName("Observations")
        self.text.setFixedHeight(56)
        self.text.textChanged.connect(lambda: self._take_text(self.text.toPlainText()))
        self.sheet = Choice("Sheet", lambda _: self._show_sheet())
        self.sheet.hide()
        self.heading = QSpinBox(minimum=0, maximum=10**6)
        self.heading.setSpecialValueText("none")
        self.heading.setKeyboardTracking(False)
        self.heading.valueChanged.connect(self._show_sheet)
        self.cells = DataRows()
        self.cells.roles_changed.connect(self._count)
        self.cells.ticked.connect(self._tick)
        self.target = Choice("Add to", self._choose_target)
        self.target.setMinimumContentsLength(18)
        self.outcomes = QLineEdit(placeholderText="as found, or list them")
        self.outcomes.textEdited.connect(self._count)
        self.skip = Toggle(
            "Skip others", lambda _: self._count(), "Leave out what is none of the named outcomes"
        )
        self.tries = QSpinBox(minimum=0, maximum=10**9)
        self.tries.setSpecialValueText("not given")
        self.tries.valueChanged.connect(self._count)
        self._tries_row = holding(row("Each count is out of", self.tries, None))
        self._tries_row.hide()
        self.counts = Grid("What will be added", 6)
        self.notices = text_label(soft=True)
        self.agree = button("", self._take_suggestion)
        self.buttons.addButton(self.agree, self.buttons.ButtonRole.ResetRole)
        self._advice = text_label(_WHEN_EMPTY, soft=True)
        self.buttons.button(self.buttons.StandardButton.Ok).setText("Import")
        browse = button("Open a file…", lambda: self.browse(self.read))
        self.lay_out(
            row("Type or paste the observations, or", browse, self.sheet, None, "Heading row", self.heading),
            self.text,
            self._advice,
            (self.cells, 1),
            row("Add to", self.target, "Outcomes", (self.outcomes, 1), self.skip),
            self._tries_row,
            self.counts,
            self.notices,
        )

    @property
    def roles(self) -> list[Choice]:
        return self.cells.roles

    def _later(
        self, worker: Worker, compute: Callable[[], T], show: Callable[[T], None], waiting: str
    ) -> None:
        def deliver(outcome: Future[T]) -> None:
            try:
                show(outcome.result())
            except ScenarioError as error:
                self._show_problem(str(error), error.suggestion if isinstance(error, TableError) else None)

        self.worker.cancel()
        self._show_problem("")
        if not worker.request(compute, deliver):
            self.notices.setText(waiting)

    def _paste(self, text: str) -> None:
        if len(text) <= _LONGEST_SHOWN:
            self.text.setPlainText(text)
            self.text.moveCursor(QTextCursor.MoveOperation.End)
        self._take_text(text)

    def read(self, path: Path) -> None:
        self.text.clear()
        self.text.setPlaceholderText(f"From {path.name}")
        self._preview = None
        self._later(self._reading, lambda: read_sheets(path), self._take, "Reading…")

    def _take_text(self, text: str) -> None:
        self._take({"": Sheet.of_text("The text", _PASTED, text)})

    def _take(self, sheets: dict[str, Sheet]) -> None:
        shown = {name: sheet for name, sheet in sheets.items() if not sheet.is_hidden} or sheets
        self._sheets = list(shown.values())
        with QSignalBlocker(self.tries):
            self.tries.setValue(0)
        self.sheet.show_options(list(shown), likeliest_sheet(self._sheets))
        self.sheet.setVisible(len(shown) > 1)
        self._show_sheet()

    def _show_sheet(self, heading_row: int | None = None) -> None:
        """With the headings in this row, or else where they seem to be."""
        sheet = self._sheets[self.sheet.currentIndex()]
        self._preview = None
        self._ticks = {}
        self._heading_row = heading_row
        self._tries_row.hide()
        self._later(self._reading, lambda: preview(sheet, heading_row), self._show_preview, "Reading…")

    def _show_preview(self, found: Preview) -> None:
        self._preview = found
        table = found.table
        self._show_heading_row(table.start)
        roles = guess_roles(table, names_in(self.outcomes.text())) if table.width > 1 else []
        self.cells.show_preview(found, roles)
        self._advice.setText(_WHEN_ROLES if roles else _WHEN_READ if table.width else _WHEN_EMPTY)
        if not self._is_target_chosen:
            self._aim(self._likeliest_target(roles))
        self._count()

    def _likeliest_target(self, roles: list[str]) -> _Target:
        if self._group:
            return _Target.SELECTED_GROUP
        if self._belief and GROUPS not in roles:
            return _Target.SELECTED
        return self._likeliest_new_target()

    def _likeliest_new_target(self) -> _Target:
        members = self._guess_members()
        return _Target.NEW_GROUP if members and members.is_likely else _Target.NEW

    def _guess_members(self) -> Members | None:
        return guess_members(self._preview.table, self.cells.chosen_roles) if self._preview else None

    def _show_heading_row(self, number: int) -> None:
        with QSignalBlocker(self.heading):
            self.heading.setValue(number)

    def _tick(self, index: int, is_ticked: bool) -> None:
        if is_ticked and index < self.heading.value():  # it was taken for the heading of a lone column
            self.heading.setValue(index)
        else:
            self._ticks[index] = is_ticked
            self._count()

    def _take_suggestion(self) -> None:
        if self._suggestion:
            self._spellings[self._suggestion.written] = self._suggestion.meant
            self._count()

    def _choose_target(self, index: int) -> None:
        self._is_target_chosen = True
        self._aim(self._targets[index])
        self._count()

    def _aim(self, target: _Target) -> None:
        """The belief that is added to supplies the outcomes."""
        model = self._belief_behind(target)
        if model is not None and (target is not self._target or not self.outcomes.text()):
            self.outcomes.setText(names_text(self._document.scenario.beliefs[model].outcomes))
        elif model is None and self._belief_behind(self._target) is not None:
            self.outcomes.clear()
        self._target = target
        self._offer_targets()

    def _belief_behind(self, target: _Target) -> str | None:
        if target is _Target.SELECTED_GROUP and self._group:
            return self._document.scenario.groups[self._group].members[0]
        return self._belief if target is _Target.SELECTED else None

    def _offer_targets(self) -> None:
        self._members = self._guess_members()
        offered = {_Target.SELECTED: self._belief} if self._belief else {}
        if self._group:
            offered[_Target.SELECTED_GROUP] = f"the group {self._group}"
        if self._members:
            offered[_Target.NEW_GROUP] = "a new group"
        if self._columns(GROUPS):
            offered[_Target.NEW] = "a new belief for each group"
            offered[_Target.BY_NAME] = "the belief of each group's name"
        else:
            offered[_Target.NEW] = "a new belief"
        if self._target not in offered:
            self._target = _Target.NEW
        self._targets = list(offered)
        self.target.show_options(list(offered.values()), self._targets.index(self._target))
        members = self._members if self._target in _INTO_A_GROUP else None
        self.cells.show_names_in(members.column if members else None)
        self._document.expecting.emit("groups" if self._target in _INTO_A_GROUP else "beliefs")

    def _columns(self, role: str) -> list[int]:
        return [i for i, chosen in enumerate(self.cells.chosen_roles) if chosen == role]

    def _needs_tries(self, headings: Sequence[str]) -> bool:
        """Whether there is a lone column of counts, and nothing says what they are out of."""
        counts = self._columns(COUNTS)
        if len(counts) != 1 or self._columns(TOTALS) or self._columns(TRIALS):
            return False
        return stated_tries(headings[counts[0]]) is None

    def _problem_with_choices(self, needs_tries: bool) -> str:
        for role in (TOTALS, GROUPS):
            if len(self._columns(role)) > 1:
                return f"Only one column can hold the {role}."
        return "Say how many trials each count is out of." if needs_tries and not self.tries.value() else ""

    def _count(self) -> None:
        self._offer_targets()
        if self._preview is None:
            return
        table = self._preview.table
        needs_tries = self._needs_tries(table.columns)
        self._tries_row.setVisible(needs_tries)
        problem = self._problem_with_choices(needs_tries) if table.width else ""
        if problem or not table.width:
            self.worker.cancel()
            self._show_problem(problem)
            return
        totals = self._columns(TOTALS)
        groups = self._columns(GROUPS)
        by = groups[0] if groups and self._target is not _Target.SELECTED else None
        members = self._members if self._target in _INTO_A_GROUP else None
        request = Request(
            columns=self._columns(TRIALS),
            counts=self._columns(COUNTS),
            of=totals[0] if totals else None,
            by=members.column if members else by,
            outcomes=names_in(self.outcomes.text()),
            skip_others=self.skip.isChecked(),
            heading_row=self._heading_row_of(table),
            ticks=dict(self._ticks),
            spellings=dict(self._spellings),
            by_row=members is not None and members.column is None,
            unnamed="no name" if members and members.is_form else "",
            reads_questions=True,
            tries=self.tries.value() if needs_tries else None,
        )
        count = _count_if_related if self._is_target_in_doubt(table.sheet) else count_trials
        self._later(self.worker, lambda: count(table.sheet, request), self._show_counted, "Counting…")

    def _heading_row_of(self, table: Table) -> int | None:
        """Headings whose columns are being counted are no longer a guess, and need no notice."""
        are_in_use = table.headings and (self._columns(TRIALS) or self._columns(COUNTS))
        return table.start if are_in_use else self._heading_row

    def _is_target_in_doubt(self, sheet: Sheet) -> bool:
        """A file is aimed at an item only because that was on show. What is typed there is meant for it."""
        is_meant = self._is_target_chosen or self.outcomes.isModified() or sheet.title == _PASTED
        return not is_meant and self._belief_behind(self._target) is not None

    def _show_counted(self, data: Data | None) -> None:
        if data is None:
            self._aim(self._likeliest_new_target())
            self._count()
        elif self._target is _Target.SELECTED_GROUP and self._members is None:
            self._show_problem(_WHOSE)
        else:
            self._show_data(data)

    def _show_problem(self, problem: str, suggestion: Suggestion | None = None) -> None:
        self._data = None
        self._suggestion = suggestion
        self.problem.setText(_without_options(problem))
        self.agree.setVisible(suggestion is not None)
        if suggestion:
            self.agree.setText(escaped(f"Count {quote(suggestion.written)} as {quote(suggestion.meant)}"))
        self.buttons.button(self.buttons.StandardButton.Ok).setEnabled(False)
        self.counts.hide()
        self.notices.clear()

    def _show_data(self, data: Data) -> None:
        numbers = list(filter(is_number, data.outcomes))
        if not self.outcomes.text() and 2 * len(numbers) > len(data.outcomes):
            numbers.sort(key=lambda name: float(key_of(name).replace(",", ".")))
            data = replace(data, outcomes=list(dict.fromkeys([*numbers, *data.outcomes])))
        self._data = data
        self.buttons.button(self.buttons.StandardButton.Ok).setEnabled(True)
        self._show_heading_row(data.heading_row)
        shown = np.array(list(self.cells.ticks), dtype=int)
        reasons = dict.fromkeys(range(data.heading_row), "a title or a heading")
        for reason, rows in data.left_out.items():
            reasons.update(dict.fromkeys(shown[np.isin(shown, rows)].tolist(), reason))
        self.cells.show_left_out(reasons)
        notices = data.notices[:_MOST_NOTICES]
        if self._target is _Target.SELECTED and self._columns(GROUPS):
            notices.insert(0, f"the groups are added together to {quote(self._belief)}")
        if self._target in _INTO_A_GROUP:
            members = words.listed(map(words.named, self._by_member(data)), most=2)
            notices.insert(
                0, f"these are the trials of {words.counted(len(data.beliefs), 'member')}: {members}"
            )
        if repeated := self._repeated_trials(data):
            notices.insert(0, f"{repeated:,} of these trials seem to be there already, and would count twice")
        self.notices.setText("\n".join(Fault((), _without_options(notice)).sentence for notice in notices))
        names = list(data.beliefs)[:_MOST_GROUPS_SHOWN]
        totals = [_totals(data.beliefs[name]) for name in names]
        if not self._is_by_group:
            totals = [_totals(chain.from_iterable(data.beliefs.values()))]
        self.counts.show_rows(
            ["Outcome", *(names if self._is_by_group else ["Times seen"])],
            [(outcome, *(f"{total[outcome]:,}" for total in totals)) for outcome in data.outcomes],
            coloured=True,
        )
        self.counts.show()

    def _regrouped_trials(self, data: Data, members: Sequence[str]) -> int:
        """All of them, if they are the members' own in fewer parts, such as by kind of coin and not by student."""
        beliefs = self._document.scenario.beliefs
        held = _totals(chain.from_iterable(beliefs[name].observations for name in members))
        coming = _totals(chain.from_iterable(data.beliefs.values()))
        is_regrouped = coming == held and len(data.beliefs) < len(members)
        return held.total() if is_regrouped and held.total() >= _FEWEST_REPEATED else 0

    def _repeated_trials(self, data: Data) -> int:
        """Those that their beliefs hold already, as when a form's export is brought in again for its late answers."""
        scenario = self._document.scenario
        coming: dict[str, list[Observation]] = {}
        if self._target is _Target.SELECTED and self._belief:
            coming = {self._belief: list(chain.from_iterable(data.beliefs.values()))}
        elif self._target is _Target.BY_NAME:
            coming = {name: seen for name, seen in data.beliefs.items() if name in scenario.beliefs}
        elif self._target is _Target.SELECTED_GROUP and self._group:
            by_member = self._by_member(data)
            members = scenario.groups[self._group].members
            if regrouped := self._regrouped_trials(data, members):
                return regrouped
            member_of = group_edits.members_named(members, by_member)
            coming = {member: by_member[name] for name, member in member_of.items()}
        held = {name: list(scenario.beliefs[name].observations) for name in coming}
        again = [seen for name, seen in held.items() if seen and coming[name][: len(seen)] == seen]
        trials = _totals(chain.from_iterable(again)).total()
        return trials if trials >= _FEWEST_REPEATED and 2 * len(again) > len(coming) else 0

    @property
    def _is_by_group(self) -> bool:
        return self._target in (_Target.NEW, _Target.BY_NAME) and bool(self._columns(GROUPS))

    def _by_member(self, data: Data) -> dict[str, list[Observation]]:
        """A number alone makes a poor name, so its column's heading goes before it."""
        column = self._members.column if self._members else None
        stem = "member"
        if self._preview and column is not None:
            stem = self._preview.table.columns[column].strip("?: ")
        return {f"{stem} {name}" if is_number(name) else name: seen for name, seen in data.beliefs.items()}

    def _finish_group(self, data: Data) -> None:
        scenario = self._document.scenario
        by_member = self._by_member(data)
        if self._target is _Target.SELECTED_GROUP and self._group:
            name = self._group
            are_named = self._members is not None and self._members.column is not None
            edits = group_edits.add_data(scenario, name, data.outcomes, by_member, are_named=are_named)
        else:
            title = self._sheets[self.sheet.currentIndex()].title
            name = free_name("group" if title == _PASTED else title, scenario.groups)
            edits = group_edits.create_from_data(scenario, name, data.outcomes, by_member)
        self._document.edit("import observations", edits, f"groups.{name}")

    def finish(self) -> None:
        data = self._data
        if data is None:
            raise Fault((), "there is nothing to add yet")
        if self._target in _INTO_A_GROUP:
            self._finish_group(data)
            return
        scenario = self._document.scenario
        edits: list[Edit] = []
        homes = []
        for name, observations in data.beliefs.items():
            if self._target is _Target.SELECTED and self._belief:
                home = self._belief
            elif self._target is _Target.BY_NAME:
                home = name
            else:
                stem = name if self._is_by_group else re.sub(r"(?<=\D)\s*1$", "", name)  # "roll 1" of several
                home = free_name(stem, scenario.beliefs)
            made = add_data(scenario, home, data.outcomes, observations)
            scenario = apply(scenario, made)
            edits += made
            homes.append(home)
        self._document.edit("import observations", edits, f"beliefs.{home}")
        if self._is_by_group and self._target is _Target.NEW and 1 < len(homes) <= 1 + MOST_USUAL:
            self._set_against_each_other(homes)

    def _set_against_each_other(self, names: list[str]) -> None:
        """On Compare. An earlier belief may hold these very trials, pooled, and would then be no independent rival."""
        document = self._document
        for name in names:
            rivals = [other for other in names if other != name]
            document.view = document.view.with_settings_of(f"beliefs.{name}", {"rivals": rivals})


def _has_only_other_outcomes(sheet: Sheet, request: Request) -> bool:
    named = Names("outcome", len(request.outcomes), request.outcomes)
    try:
        found = count_trials(sheet, replace(request, outcomes=()))
    except TableError:
        return False
    return not any(outcome in named for outcome in found.outcomes)


def _count_if_related(sheet: Sheet, request: Request) -> Data | None:
    """None if the trials are of something else altogether, as a die's are to a coin."""
    try:
        return count_trials(sheet, request)
    except TableError as error:
        if error.suggestion or not _has_only_other_outcomes(sheet, request):
            raise
        return None


def _without_options(message: str) -> str:
    """Those are the command's."""
    return re.sub(r" \(--.*?\)", "", message)


def _totals(observations: Iterable[Observation]) -> Counter[str]:
    totals = Counter[str]()
    for seen in observations:
        totals.update([seen] if isinstance(seen, str) else seen)
    return totals
