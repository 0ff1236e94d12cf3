"""The controls of the page Information."""

from PySide6.QtWidgets import QWidget

from sodesk.gui.information.subject import SubjectChoice
from sodesk.gui.widgets.inputs import Field, Toggle
from sodesk.gui.widgets.layout import column, holding, row, text_label
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.information import information
from sodesk.pages.information.information import InformationSettings

_KEY = "Bar: know the real odds (EVPPI).  ◆ Know the outcome (the textbook's EVPI)."
_FIRST_CONSTANT = 100.0


class ConstantGain(QWidget):
    """Sets eq. 23's other gain: the same amount whenever today's choice would turn out wrong."""

    def __init__(self, document: Document, text: str) -> None:
        super().__init__()
        self._document = document
        self.on = Toggle(text, lambda on: document.adjust(constant=_FIRST_CONSTANT if on else None))
        self.amount = Field("The constant gain", self._type)
        self.amount.setFixedWidth(60)
        self.setLayout(row(self.on, self.amount, None))

    def _type(self, text: str) -> None:
        number = self._document.number(text)
        if number is not None:
            self._document.adjust(constant=abs(number) or None)

    def refresh(self) -> None:
        constant = InformationSettings.saved(self._document.view.settings).constant
        self.on.setChecked(bool(constant))
        self.amount.setEnabled(bool(constant))
        self.amount.show_value(f"{constant or _FIRST_CONSTANT:g}")


class InformationView(PageView[InformationSettings, information.InformationPage]):
    TYPE = information.INFORMATION

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.ranking = self.add_canvas(information.RANKING)
        self.ranking.pointed.connect(self._pick)
        self.options = self.add_canvas(information.OPTIONS)
        self.gain = self.add_canvas(information.GAIN)
        self.price = self.add_remark(information.PRICE, text_label(bold=True))
        self.subject = SubjectChoice(self.document)
        self.constant = ConstantGain(self.document, "Only being right counts, and gains")
        self._side = holding(
            column(row("If you knew", (self.subject, 1)), (self.options, 5), (self.gain, 3), self.price)
        )
        left = column((self.ranking, 1), text_label(_KEY, 12, soft=True), self.constant)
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
        super().show_page(page, glide)


class PlanInformationView(InformationView):
    TYPE = information.PLAN_INFORMATION
