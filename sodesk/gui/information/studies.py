"""Make and edit a tree's studies, and say how precisely its amounts can be measured."""

from PySide6.QtWidgets import QWidget

from sodesk.files.labels import names_in, names_text
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Ticks, typed_number
from sodesk.gui.widgets.layout import column, text_label
from sodesk.gui.widgets.scale import SMALL_TEXT
from sodesk.gui.workspace.document import Document
from sodesk.pages.information.subjects import Subject
from sodesk.scenario.edits import Edit, check_new_name, put
from sodesk.scenario.faults import Path
from sodesk.scenario.trees.compile import beliefs_drawn, check_member


class NoiseGrid(Grid):
    """A row for each amount that the chosen study measures."""

    def __init__(self, document: Document) -> None:
        super().__init__("Error of one measurement", 4)
        self._document = document
        self._amounts: list[str] = []
        self.setToolTip("The standard deviation of one measurement about the amount's true value")
        self.edited.connect(self._enter)

    def _enter(self, index: int, _: int, text: str) -> None:
        name = self._amounts[index]
        noise = typed_number(text, self._document.scenario.amounts[name].unit) if text else None
        self._document.edit("change a measurement's error", [put(("amounts", name, "noise"), noise)])

    def show_amounts(self, names: list[str]) -> None:
        self._amounts = names
        self.refresh()

    def refresh(self) -> None:
        amounts = self._document.scenario.amounts
        self._amounts = [name for name in self._amounts if name in amounts]
        rows = [(name, "" if amounts[name].noise is None else amounts[name].noise) for name in self._amounts]
        self.show_rows(["Measure", "Error of one (sd)"], rows, [1])
        self.setVisible(bool(rows))


class StudiesEditor(QWidget):
    """A grid of the studies, with an empty row for a new one; and the members of one of them, to tick."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._possible: list[str] = []
        """What the page last said that a study could list."""
        self._subject = Subject("", (), [])
        self._chosen = ""
        """The study whose members are ticked."""
        self.grid = Grid("Studies", 3)
        self.grid.setWordWrap(True)
        self.grid.setToolTip("Type a name in the last row to add a study, and clear a name to remove one.")
        self.grid.edited.connect(self._enter)
        self.grid.chosen.connect(self._choose)
        self._heading = text_label(pixels=SMALL_TEXT, soft=True)
        self.members = Ticks("Members of the study", self._tick)
        self.members.setToolTip("For a two-arm trial, tick the probability of the outcome in each arm.")
        self.setLayout(column(self.grid, self._heading, self.members))

    @property
    def _path(self) -> Path:
        return (*self._document.path, "studies")

    @property
    def _studies(self) -> dict[str, tuple[str, ...]]:
        return self._document.scenario.trees[self._document.name].studies

    @property
    def _offered(self) -> list[str]:
        return list(dict.fromkeys([*self._possible, *self._studies.get(self._chosen, ())]))

    def _enter(self, index: int, place: int, text: str) -> None:
        known = set(self._studies)
        self._document.edit("change a study", lambda: [self._edit_of(index, place, text)])
        if text in self._studies.keys() - known:
            self._chosen = text
            self._document.adjust(True, subject=text)

    def _edit_of(self, index: int, place: int, text: str) -> Edit:
        """The grid's columns are the name and the members."""
        scenario = self._document.scenario
        name = [*self._studies, None][index]
        if name is not None and place:
            members = names_in(text)
            for member in members:
                check_member(scenario, member, self._path)
            return put((*self._path, name), members)
        if name is not None and not text:
            return put((*self._path, name), None)
        check_new_name(
            "" if place else text, [*self._studies, *scenario.beliefs, *scenario.amounts], self._path
        )
        if name is not None:
            return Edit("rename", (*self._path, name), text)
        drawn = beliefs_drawn(scenario.trees[self._document.name])
        return put((*self._path, text), list(self._subject.beliefs if self._subject.has_amounts else drawn))

    def _choose(self, index: int) -> None:
        self._chosen = [*self._studies, self._chosen][index]
        self._show_members()

    def _tick(self, ticked: list[int]) -> None:
        offered = self._offered
        self._document.edit(
            "change a study", [put((*self._path, self._chosen), [offered[i] for i in ticked])]
        )
        self._document.adjust(True, subject=self._chosen)

    def offer(self, possible: list[str], subject: Subject) -> None:
        if (
            subject.name != self._subject.name
            and subject.name in self._studies
            and self._studies.get(self._chosen) != ()
        ):
            self._chosen = subject.name
        self._possible = possible
        self._subject = subject
        self._show_members()

    def _show_members(self) -> None:
        if self._chosen not in self._studies:
            self._chosen = next(iter(self._studies), "")
        members = self._studies.get(self._chosen, ())
        offered = self._offered
        self._heading.setText(f"“{self._chosen}” has as many trials of each of these:")
        self.members.show_ticks(offered, [i for i, name in enumerate(offered) if name in members])
        for widget in (self._heading, self.members):
            widget.setVisible(bool(self._chosen and offered))

    def refresh(self) -> None:
        rows = [(name, names_text(members)) for name, members in self._studies.items()]
        self.grid.show_rows(["Study", "Its members"], [*rows, ("", "")], [0, 1])
        self._show_members()
