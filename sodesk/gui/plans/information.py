"""The view of Worth finding out, for a plan."""

from sodesk.gui.information.worth import InformationView
from sodesk.pages.plans.information import PLAN_INFORMATION


class PlanInformationView(InformationView):
    TYPE = PLAN_INFORMATION

    def show_controls(self) -> None:
        """Under a hidden start a gain is always what the plan gains."""
        super().show_controls()
        self.constant.setEnabled(not self.document.scenario.plans[self.document.name].hidden)
