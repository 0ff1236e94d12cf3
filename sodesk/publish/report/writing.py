"""A report's blocks, taken from pages."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sodesk import words
from sodesk.core import progress
from sodesk.drawing.prose import Prose
from sodesk.pages.cards import card_addresses
from sodesk.pages.catalogue import SECTIONS, find_item
from sodesk.pages.features import Feature, features_of
from sodesk.pages.inputs.tables import input_tables
from sodesk.pages.page import Blocked, Page, Picture, Table
from sodesk.pages.settings import Settings
from sodesk.pages.types import NOTHING_YET, OBSTACLES, AnyPageType, blocked_by
from sodesk.publish.blocks import Block, Figure, Heading, Paragraph, Publication, Recommendation, TitledTable
from sodesk.publish.figures import sheets_of
from sodesk.publish.report.contents import (
    DECISIONS,
    PARTS,
    STUDY,
    SWITCHING,
    Contents,
    Excerpt,
    saved_settings,
)
from sodesk.scenario.edits import users
from sodesk.scenario.models import Scenario
from sodesk.scenario.view import ViewState

_MOST_PICTURED = 8
"""Items of one section. The rest get their verdicts alone."""
_MOST_VERDICTS = 30
_MOST_SHEETS = 2
_MOST_ROWS = 60
_MOST_INPUT_ROWS = 2500
_SQUARE_PICTURE = 440
_TALLEST_PICTURE = 340
_NARROW_PICTURE = 430
"""One that the window shows this narrow is a side picture, and is printed lower."""
_TALLEST_SIDE_PICTURE = 260


def _table_blocks(title: str, table: Table, most: int) -> Iterator[Block]:
    if table.rows:
        yield TitledTable(title, replace(table, rows=table.rows[:most]))
    if len(table.rows) > most:
        yield Paragraph(f"These are the first {most:,} of {len(table.rows):,} rows.", "aside")


def _verdict_blocks(lines: Sequence[str]) -> list[Block]:
    return [Paragraph(line, "body" if number else "answer") for number, line in enumerate(lines)]


def _is_in(sentence: str, table: Table) -> bool:
    """As the steps of a short policy are in its headline."""
    return len(table.headings) == 1 and all(cell.strip() in sentence for (cell,) in table.rows)


def _height_of(picture: Picture) -> int:
    width, height = picture.size
    if picture.scene.square:
        return _SQUARE_PICTURE
    return min(height, _TALLEST_PICTURE if width > _NARROW_PICTURE else _TALLEST_SIDE_PICTURE)


def _notes(text: str) -> list[Block]:
    return [Prose(text, is_markdown=True)] if text.strip() else []


def _under(heading: Heading, blocks: Sequence[Block]) -> list[Block]:
    """A heading with nothing under it is left out."""
    return [heading, *blocks] if blocks else []


def _is_idle_utility(scenario: Scenario, address: str) -> bool:
    """One that nothing uses has no bearing on a decision, and no range of totals to be drawn over."""
    section, _, name = address.partition(".")
    return section == "utilities" and not users(scenario, section, name)


class Reporter:
    """It keeps the pages that it has made, so that another choice of contents computes none again."""

    def __init__(self, scenario: Scenario, view: ViewState) -> None:
        self.scenario = scenario
        self.view = view
        self._pages: dict[tuple[str, str, str], Page] = {}

    def page(self, address: str, page_type: AnyPageType, settings: Settings) -> Page:
        key = (address, page_type.id, repr(settings))
        if key not in self._pages:
            self._pages[key] = page_type.compute(self.scenario, address.partition(".")[2], settings)
        return self._pages[key]

    def report(self, contents: Contents) -> Publication:
        day = f"{contents.day.day} {contents.day:%B %Y}"
        return Publication(contents.title, day, list(_Draft(self, contents).blocks()))


class _Use(NamedTuple):
    """Of a page, by the items of a report."""

    heading: str
    features: set[Feature]


class _Course(NamedTuple):
    """A way to act other than that of an item's own verdict."""

    excerpt: Excerpt
    title: str
    without: str
    """The title of its own verdict, beside this."""


_OTHER_COURSES = {
    "runs": _Course(SWITCHING, "If you may switch", "If you keep to one option"),
    "trees": _Course(STUDY, "If you may study first", "If you decide now"),
}


class _Item:
    """One item's share of a report. `used` gathers the pages that it draws on."""

    def __init__(self, reporter: Reporter, address: str, used: dict[AnyPageType, _Use]) -> None:
        self._reporter = reporter
        self._scenario = reporter.scenario
        self._address = address
        self._used = used
        self.section = address.partition(".")[0]
        self._kind, self.name = find_item(self._scenario, address)
        self._model = self._scenario.section(self.section)[self.name]
        self._saved = saved_settings(reporter.view, address)
        self.is_decision = self.section in DECISIONS
        self.title = f"{SECTIONS[self.section].noun.capitalize()} {words.named(self.name)}"
        self.note = _notes(self._model.note)
        self._problems: set[str] = set()
        self.continued: list[Block] = []
        first = Excerpt(self._kind.pages[0].id)
        self.excerpts = DECISIONS[self.section]() if self.is_decision else {"evidence": [first]}

    def _settings(self, excerpt: Excerpt) -> Settings:
        settings: Settings = self._kind.named(excerpt.page).settings.saved(
            {**self._saved, **excerpt.settings}
        )
        return settings

    def _use(self, page_type: AnyPageType) -> None:
        use = self._used.setdefault(page_type, _Use(SECTIONS[self.section].heading, set()))
        use.features.update(features_of(self._scenario, (self.section, self.name)))

    def verdict(self) -> str:
        first = self._kind.pages[0]
        self._use(first)
        if self._kind.headline is None:
            page = self._reporter.page(self._address, first, self._settings(Excerpt(first.id)))
            return page.problem if isinstance(page, Blocked) else page.verdict
        try:
            return self._kind.headline(self._scenario, self.name)
        except OBSTACLES as error:
            return blocked_by(error, self._scenario).problem

    def recommendations(self, verdict: str, *, is_named: bool) -> Iterator[Recommendation]:
        """Its own verdict is on choosing once, and now. The best first move may be to study, or another option."""
        title = self.title if is_named else ""
        other = _OTHER_COURSES.get(self.section)
        page = self._page(other.excerpt) if other else None
        if other is None or page is None or isinstance(page, Blocked):
            yield Recommendation(title, verdict)
            return
        before = f"{title} · " if title else ""
        yield Recommendation(before + other.without, verdict)
        yield Recommendation(before + other.title, page.verdict)

    def _page(self, excerpt: Excerpt) -> Page | None:
        """None if it does not apply to this item."""
        page_type = self._kind.named(excerpt.page)
        is_offered = page_type.applies is None or page_type.applies(self._scenario, self.name)
        if not (is_offered and excerpt.applies(self._model)):
            return None
        page = self._reporter.page(self._address, page_type, self._settings(excerpt))
        if not isinstance(page, Blocked):
            self._use(page_type)
        return page

    def notices(self) -> list[Block]:
        try:
            notices = self._kind.notices(self._scenario, self.name) if self._kind.notices else []
        except OBSTACLES:  # its verdict says so
            return []
        return [Paragraph(f"⚠ In {words.named(self.name)}, {notice}.") for notice in notices]

    def left_open(self) -> list[Block]:
        """The page that it was left on, unless some part is made of that."""
        left = Excerpt(self._kind.left_on(self._saved).id)
        taken = (each for part in self.excerpts.values() for each in part if each.applies(self._model))
        if any(each.page == left.page and self._settings(each) == self._settings(left) for each in taken):
            return []
        return self.blocks([left])

    def blocks(self, excerpts: Sequence[Excerpt], told: str = "") -> list[Block]:
        """A verdict that has been `told` already is not repeated."""
        blocks: list[Block] = []
        for excerpt in progress.in_turn(excerpts):
            page = self._page(excerpt)
            if page is None:
                continue
            if not isinstance(page, Blocked):
                blocks += self._page_blocks(page, excerpt, told)
            elif page.verdict != NOTHING_YET and page.problem not in (told, *self._problems):
                self._problems.add(page.problem)
                blocks.append(Paragraph(page.problem))
        return blocks

    def _figure(self, title: str, picture: Picture) -> Block:
        """The rest of a large picture goes to the back, so that it does not hold up the argument."""
        try:
            figure = Figure(title, picture.scene, _height_of(picture), picture.key)
        except OBSTACLES as error:
            return Paragraph(f"{title}: {blocked_by(error, self._scenario).problem}", "aside")
        if len(sheets_of(figure)) <= _MOST_SHEETS:
            return figure
        self.continued.append(figure._replace(first=1, key=""))
        return figure._replace(end=1)

    def _page_blocks(self, page: Page, excerpt: Excerpt, told: str) -> Iterator[Block]:
        if page.verdict != told:
            yield from _verdict_blocks(page.verdict.splitlines()[excerpt.lines])
        figures = [
            self._figure(title, picture)
            for title, picture in page.main_pictures.items()
            if excerpt.pictures(title)
        ]
        keys = [each.key for each in figures if isinstance(each, Figure)]
        if excerpt.has_remarks:
            yield from (Paragraph(each) for each in page.printed_remarks if each not in keys)
        yield from figures
        for title, table in page.tables.items():
            if excerpt.tables(title) and not _is_in(page.headline, table):
                yield from _table_blocks(self._table_title(title), table, _MOST_ROWS)

    def _table_title(self, title: str) -> str:
        """Carried over to the next page, one amount's figures would stand right above the heading of another."""
        return title if self.is_decision else f"{title}: {words.named(self.name)}"


def _first_of_each_section(items: Sequence[_Item]) -> Iterator[_Item]:
    met: Counter[str] = Counter()
    for item in items:
        met[item.section] += 1
        if met[item.section] <= _MOST_PICTURED:
            yield item


class _Draft:
    def __init__(self, reporter: Reporter, contents: Contents) -> None:
        self._scenario = scenario = reporter.scenario
        self._contents = contents
        self._used: dict[AnyPageType, _Use] = {}
        wanted = set(contents.items)
        listed = [each for each in card_addresses(scenario) if each in wanted] or list(contents.items)
        if any(each.partition(".")[0] in DECISIONS for each in listed):
            wanted = {each for each in wanted if not _is_idle_utility(scenario, each)}
            listed = [each for each in listed if each in wanted]
        self._addresses = wanted
        listed.sort(key=lambda address: address != reporter.view.selected)
        self._items = [_Item(reporter, address, self._used) for address in listed]
        self._decisions = [item for item in self._items if item.is_decision]
        self._pictured = list(_first_of_each_section(self._items))
        self._told: dict[_Item, str] = {}

    def _has(self, part: str) -> bool:
        return part in self._contents.parts

    def _recommendation(self) -> Iterator[Block]:
        for item in progress.in_turn(self._decisions):
            self._told[item] = item.verdict()
            yield from item.recommendations(self._told[item], is_named=len(self._decisions) > 1)
            yield from item.notices()
        if rest := self._left_out(is_decision=True):
            names = words.listed(words.named(item.name) for item in rest)
            yield Paragraph(f"This report says no more of {names}.", "aside")

    def _background(self) -> Iterator[Block]:
        yield from _notes(self._scenario.notes)
        if len(self._decisions) == 1:
            yield from self._decisions[0].note

    def _decision(self, item: _Item) -> list[Block]:
        """One of several has a chapter, with the parts as its sections."""
        is_alone = len(self._decisions) == 1
        told = self._told.get(item, "") if is_alone else ""
        blocks: list[Block] = []
        for part in progress.in_turn(list(filter(self._has, item.excerpts))):
            blocks += _under(
                Heading(PARTS[part], 1 if is_alone else 2), item.blocks(item.excerpts[part], told)
            )
        if is_alone:
            return blocks
        return _under(Heading(item.title), [*item.note, *blocks] if self._has("notes") else blocks)

    def _methods(self) -> Iterator[Block]:
        """Each once, though several pages share it."""
        titles: dict[str, str] = {}
        for page_type, use in self._used.items():
            titles.setdefault(page_type.method_for(use.features), f"{use.heading}: {page_type.title}")
        for method, title in titles.items():
            if method:
                yield Heading(title, 3)
                yield Paragraph(method)

    def _inputs(self) -> Iterator[Block]:
        for title, table in input_tables(self._scenario, self._addresses):
            yield from _table_blocks(title, table, _MOST_INPUT_ROWS)

    def _left_out(self, is_decision: bool) -> list[_Item]:
        pictured = set(self._pictured)
        return [item for item in self._items if item.is_decision == is_decision and item not in pictured]

    def _all_decisions(self) -> Iterator[Block]:
        for item in progress.in_turn([item for item in self._pictured if item.is_decision]):
            yield from self._decision(item)

    def _all_evidence(self) -> Iterator[Block]:
        for item in progress.in_turn([item for item in self._pictured if not item.is_decision]):
            yield Heading(item.title, 2)
            yield from item.blocks(item.excerpts["evidence"])
            if self._has("notes"):
                yield from item.note
        rest = self._left_out(is_decision=False)
        rows = [(item.title, item.verdict()) for item in progress.in_turn(rest[:_MOST_VERDICTS])]
        yield from _table_blocks("The others", Table(("Item", "Verdict"), rows), _MOST_VERDICTS)
        if len(rest) > _MOST_VERDICTS:
            yield Paragraph(f"There are {len(rest) - _MOST_VERDICTS:,} more.", "aside")

    def _left_open(self) -> Iterator[Block]:
        for item in progress.in_turn(self._pictured):
            yield from _under(Heading(item.title, 2), item.left_open())

    def _continued(self) -> Iterator[Block]:
        for item in self._pictured:
            yield from _under(Heading(item.title, 2), item.continued)

    def blocks(self) -> Iterator[Block]:
        """Each chapter is written after those before it, since it may speak of what they hold."""
        chapters = [
            ("recommendation", self._recommendation),
            (None, self._all_decisions),
            ("notes", self._background),
            ("evidence", self._all_evidence),
            ("open", self._left_open),
            ("continued", self._continued),
            ("inputs", self._inputs),
            ("methods", self._methods),
        ]
        for part, write in progress.in_turn(chapters):
            if part is None:
                yield from write()
            elif self._has(part):
                yield from _under(Heading(PARTS[part]), list(write()))
