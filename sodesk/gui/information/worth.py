"""The controls of the page Worth finding out."""

from PySide6.QtWidgets import QWidget

from sodesk.gui.information.subject import SubjectChoice
from sodesk.gui.widgets.inputs import Field, Toggle
from sodesk.gui.widgets.layout import column, holding, row, text_label
from sodesk.gui.widgets.scale import SMALL_TEXT
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.information import information
from sodesk.pages.information.information import InformationSettings

_FIRST_CONSTANT = 100.0


class ConstantGain(QWidget):
    """Sets eq. 23's other gain: the same amount whenever today's choice would turn out wrong."""

    def __init__(self, document: Document, text: str) -> None:
        super().__init__()
        self._document = document
        self.on = Toggle(text, lambda on: document.adjust(constant=_FIRST_CONSTANT if on else None))
        self.amount = Field("Gain for being right", self._type)
        self.on.setToolTip(
            "Count one fixed amount whenever today's choice would turn out wrong, by however much"
        )
        self.setLayout(column(self.on, row("Amount", (self.amount, 1))))

    def _type(self, text: str) -> None:
        number = self._document.number(text, self._document.unit)
        if number is not None:
            self._document.adjust(constant=abs(number) or None)

    def refresh(self) -> None:
        constant = InformationSettings.saved(self._document.view.settings).constant
        self.on.setChecked(bool(constant))
        self.amount.setEnabled(bool(constant))
        self.amount.show_value(f"{constant or _FIRST_CONSTANT:.12g}")


class InformationView(PageView[InformationSettings, information.InformationPage]):
    TYPE = information.INFORMATION

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.ranking = self.add_canvas(information.RANKING)
        self.ranking.pointed.connect(self._pick)
        self.options = self.add_canvas(information.OPTIONS)
        self.gain = self.add_canvas(information.GAIN)
        self.price = self.add_remark(information.PRICE, text_label(bold=True))
        self.subject = SubjectChoice(self.document, "Belief, amount or study to find out about")
        self.constant = ConstantGain(self.document, "A fixed gain for being right")
        self.legend = text_label(pixels=SMALL_TEXT, soft=True)
        self.controls.setLayout(column(Section("What counts as a gain", self.constant)))
        self._side = holding(
            column(row("If you knew", (self.subject, 1)), (self.options, 5), (self.gain, 3), self.price)
        )
        left = column((self.ranking, 1), self.legend)
        self.setLayout(row((left, 1), (self._side, 1)))

    def _pick(self, x: float, y: float) -> None:
        rows = self.shown.ranking.rows if self.shown else []
        if 0 <= -y < len(rows) and not rows[int(-y)].is_fixed:
            self.subject.pick(rows[int(-y)].name)

    def show_controls(self) -> None:
        self.constant.refresh()

    def show_page(self, page: information.InformationPage, glide: bool) -> None:
        self.subject.show_subject(page.subject)
        self._side.setVisible(bool(page.subject.beliefs))
        self.legend.setText(page.pictures[information.RANKING].scene.legend)
        super().show_page(page, glide)
