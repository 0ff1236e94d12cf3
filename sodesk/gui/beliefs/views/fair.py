"""The view of the page Is it fair?"""

from dataclasses import replace

from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Choice, typed_number
from sodesk.gui.widgets.layout import button, column, link, row, text_label
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.beliefs.components import COMPONENTS
from sodesk.pages.beliefs.fair import BY_PRIOR, FAIR, OUTCOMES, RUNNING, FairSettings
from sodesk.pages.beliefs.prior import PRIOR
from sodesk.pages.page import Page
from sodesk.scenario.beliefs import evidence_edits
from sodesk.scenario.beliefs.prior_edits import kind_of
from sodesk.scenario.edits import put

_EVIDENCE = {
    "running": "Observation by observation",
    "prior": "Under other priors",
    "table": "Outcome by outcome",
}

_MOST_ROWS_UNDER_PICTURE = 3


class FairView(PageView[FairSettings, Page]):
    TYPE = FAIR

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.outcomes = self.add_canvas(OUTCOMES)
        self.running = self.add_canvas(RUNNING)
        self.by_prior = self.add_canvas(BY_PRIOR)
        self.table = self.add_grid(OUTCOMES, 8)
        self.components = self.add_grid(COMPONENTS, 3, wide_first=True)
        self.suspect = self.add_remark("outcome")
        self.why = self.add_remark("why", text_label(soft=True))
        self.other_priors = self.add_remark("prior", text_label(soft=True))
        pictures = row((self.outcomes, 1), (self.running, 1), (self.by_prior, 1))
        remarks = (self.add_remark("change"), self.suspect, self.why, self.other_priors)
        self.setLayout(column((pictures, 100), self.table, self.components, *remarks, None))

        self.evidence = Choice("Show the evidence", lambda i: document.adjust(evidence=list(_EVIDENCE)[i]))
        self.null = Grid("What fair means", 6, wide_first=True)
        self.null.edited.connect(self._set_fair)
        self.equal = button("All equal", self._make_equal, "Fair means that every outcome is equally likely")
        self.scale = button("Scale to 1", self._scale, "Keep these proportions, and make them add up to 1")
        self.rival = text_label(soft=True)
        self.to_prior = link("Change the prior", lambda: document.adjust(page=PRIOR.id))
        self.controls.setLayout(
            column(
                Section("Show the evidence", self.evidence, is_open=True),
                Section("Fair means", self.null, row(self.equal, self.scale), is_open=True),
                Section("Not fair means", self.rival, row(self.to_prior, None), is_open=True),
            )
        )

    def show_controls(self) -> None:
        belief = self.document.scenario.beliefs[self.document.name]
        size = len(belief.outcomes)
        given = (*(belief.null or ()), *[f"1/{size}" if belief.null is None else ""] * size)
        rows = list(zip(belief.outcomes, given, strict=False))
        self.null.show_rows(["Outcome", "Probability"], rows, editable=[1], coloured=True)
        self.equal.setEnabled(belief.null is not None)
        self.scale.setEnabled(belief.null is not None)
        self.evidence.show_text(list(_EVIDENCE.values()), _EVIDENCE[self.settings.evidence])
        is_flat = kind_of(belief) == "flat"
        self.rival.setText(
            "Any probabilities: the prior is flat." if is_flat else "Whatever your prior expects."
        )

    def show_page(self, page: Page, glide: bool) -> None:
        """Only the chosen evidence is drawn, with the remarks that go with it."""
        shown = self.settings.evidence
        is_crowded = shown == "table" and len(page.tables[OUTCOMES].rows) > _MOST_ROWS_UNDER_PICTURE
        hidden = {RUNNING: shown != "running", BY_PRIOR: shown != "prior", OUTCOMES: is_crowded}
        remark = "why" if shown == "prior" else "prior"
        chosen = replace(
            page,
            pictures={title: each for title, each in page.pictures.items() if not hidden.get(title)},
            tables={
                title: each for title, each in page.tables.items() if title != OUTCOMES or shown == "table"
            },
            remarks={**page.remarks, remark: ""},
        )
        super().show_page(chosen, glide)

    def _set_fair(self, index: int, column: int, text: str) -> None:
        document = self.document
        if text:
            document.edit(
                "say what fair means",
                lambda: evidence_edits.set_fair(document.scenario, document.name, index, typed_number(text)),
            )
        else:
            self.show_controls()

    def _make_equal(self) -> None:
        self.document.edit("say what fair means", [put((*self.document.path, "null"), None)])

    def _scale(self) -> None:
        document = self.document
        document.edit(
            "say what fair means", lambda: evidence_edits.scale_fair(document.scenario, document.name)
        )
