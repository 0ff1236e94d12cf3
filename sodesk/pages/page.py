"""What a page holds: its verdict, the figures behind it, its tables and its pictures."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from sodesk.core.numbers import Estimate, Floats
from sodesk.drawing.caption import Caption
from sodesk.drawing.scene import Scene, without_instructions
from sodesk.pages.columns import Column, columns_of, is_numeric
from sodesk.pages.notebook import heading, image, shown, table_html
from sodesk.scenario.faults import Fault, Path, unknown
from sodesk.units import NO_UNIT, Unit

Figures = Mapping[str, float | Estimate]
"""Numbers under names that can stand in a sentence, such as "the worth of “bet”"."""


@dataclass(frozen=True)
class Table:
    """Texts, as they are shown. A cell that shows a number is a `Numeral`, which has it unrounded.

    `pandas.DataFrame` takes it as it is, and gets the numbers.

    >>> import sodesk
    >>> page = sodesk.evaluate(sodesk.load("bet")).page("trees.bet", "policy")
    >>> table = page.tables["The options"]
    >>> [row[0] for row in table.rows]
    ['heads', 'tails', 'pass']
    """

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    coloured: bool = False
    """Row i is about the outcome or the option that has colour i."""

    @property
    def columns(self) -> list[Column]:
        """With unrounded numbers. An error and each end of an interval have a column of their own.

        >>> import sodesk
        >>> page = sodesk.evaluate(sodesk.load("bet")).page("trees.bet", "policy")
        >>> page.tables["The options"].columns[1].heading
        'Expected value'
        """
        return columns_of(self.headings, self.rows)

    @property
    def numeric(self) -> list[bool]:
        """For each heading, whether its cells are numbers, which stand to the right.

        >>> import sodesk
        >>> page = sodesk.evaluate(sodesk.load("bet")).page("trees.bet", "policy")
        >>> page.tables["The options"].numeric[:2]
        [False, True]
        """
        return [is_numeric([row[j] for row in self.rows]) for j in range(len(self.headings))]

    def to_dict(self) -> dict[str, Floats | list[str]]:
        """The columns by heading, as `pandas.DataFrame` takes them. A percentage is a share of 1.

        >>> import sodesk
        >>> page = sodesk.evaluate(sodesk.load("bet")).page("trees.bet", "policy")
        >>> page.tables["The options"].to_dict()["Expected value"].tolist()
        [-0.5, -0.5, 0.0]
        """
        return {column.heading: column.values for column in self.columns}

    def __iter__(self) -> Iterator[dict[str, float | str]]:
        """Each row of `to_dict`, by heading."""
        columns = self.to_dict()
        return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))

    def __str__(self) -> str:
        lines = [self.headings, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        padded = ("  ".join(map(str.ljust, line, widths)) for line in lines)
        return "\n".join(line.rstrip() for line in padded)

    def _repr_html_(self) -> str:
        return shown(table_html(self))


class Picture:
    """A scene that is made when it is first asked for, so that a verdict alone costs no drawing.

    `size` is its width and height in pixels when it is exported from outside the window.
    One that `is_spare` is left off a slide, since the page's settings have chosen another in its place.
    `key` says what its marks mean, if the scene's own legend does not.
    """

    def __init__(
        self,
        draw: Callable[[], Scene],
        size: tuple[int, int] = (854, 460),
        *,
        is_spare: bool = False,
        key: str = "",
    ) -> None:
        self._draw = draw
        self._scene: Scene | None = None
        self.size = size
        self.is_spare = is_spare
        self._key = key

    @property
    def key(self) -> str:
        """For wherever the picture is shown outside the window."""
        return self._key or self.scene.printed_legend

    @property
    def scene(self) -> Scene:
        if self._scene is None:
            self._scene = self._draw()
        return self._scene


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Page:
    """The answer to one question about one item. A subclass may add what the page's controls need.

    A notebook shows it whole.

    >>> import sodesk
    >>> page = sodesk.evaluate(sodesk.load("bet")).page("beliefs.coin")
    >>> page.figures["the probability of “heads”"]
    0.5
    """

    verdict: str
    """Its first line is the answer, and a second may carry the figures."""
    figures: Figures = field(default_factory=dict)
    """The numbers of the verdict, unrounded. A pin compares them."""
    more_figures: Callable[[], Figures] = dict
    """Further numbers that a lesson may quote, such as those of the outcomes that the verdict leaves out."""
    variables: Callable[[], Figures] = dict
    """Those that its item uses, which a lesson may quote too. They have no unit."""
    terms: str = ""
    """The page's settings that its figures depend on, in words, for a student who is to work them out."""
    definitions: Mapping[str, str] = field(default_factory=dict)
    """What a student who is asked for a figure must be told of it, by some words of its name."""
    unit: Unit = NO_UNIT
    """Of the figures, if every one is an amount."""
    remarks: Mapping[str, str] = field(default_factory=dict)
    """Further sentences, by what they are about."""
    tables: Mapping[str, Table] = field(default_factory=dict)
    """By title."""
    pictures: Mapping[str, Picture] = field(default_factory=dict)
    """By title, the main one first."""

    @property
    def headline(self) -> str:
        """The verdict's first line.

        >>> import sodesk
        >>> page = sodesk.evaluate(sodesk.load("bet")).page("beliefs.coin")
        >>> "50%" in page.headline
        True
        """
        return self.verdict.partition("\n")[0]

    @property
    def detail(self) -> str:
        """The rest of the verdict.

        >>> import sodesk
        >>> page = sodesk.evaluate(sodesk.load("bet")).page("beliefs.coin")
        >>> "credible interval" in page.detail
        True
        """
        return self.verdict.partition("\n")[2]

    @property
    def all_figures(self) -> Figures:
        """Every number that a lesson may quote.

        >>> import sodesk
        >>> page = sodesk.evaluate(sodesk.load("bet")).page("beliefs.coin")
        >>> page.all_figures["the probability of “tails”"]
        0.5
        """
        own = {**self.figures, **self.more_figures()}
        return own | {name: value for name, value in self.variables().items() if name not in own}

    @property
    def main_pictures(self) -> Mapping[str, Picture]:
        """Those that a slide or a report shows.

        >>> import sodesk
        >>> list(sodesk.evaluate(sodesk.load("bet")).page("beliefs.coin").main_pictures)
        ['The true probabilities']
        """
        return {title: each for title, each in self.pictures.items() if not each.is_spare}

    @property
    def printed_remarks(self) -> list[str]:
        """Without what holds only in the window.

        >>> import sodesk
        >>> page = sodesk.evaluate(sodesk.load("bet")).page("beliefs.coin", "prior")
        >>> page.printed_remarks[0].startswith("After 2 observations")
        True
        """
        return list(filter(None, map(without_instructions, self.remarks.values())))

    def prepare(self) -> None:
        """Make every picture ready to paint."""
        for picture in self.pictures.values():
            picture.scene.prepare()

    def svg(self, picture: str | None = None) -> str:
        """The verdict above all the pictures or, given its title, one picture alone. It needs no display.

        >>> import sodesk
        >>> "<svg" in sodesk.evaluate(sodesk.load("bet")).page("trees.bet").svg()
        True
        """
        from sodesk.drawing.qt import export

        if picture is not None and picture not in self.pictures:
            raise KeyError(unknown("picture", picture, self.pictures))
        sheets = [
            export.Sheet(title, each.scene, each.size)
            for title, each in self.pictures.items()
            if picture in (None, title)
        ]
        return export.svg_of(sheets, Caption(verdict=self.verdict if picture is None else "")).decode()

    def __repr__(self) -> str:
        """As `sodesk eval --page` prints it."""
        sentences = "\n".join(filter(None, [self.verdict, *self.remarks.values()]))
        return "\n\n".join([sentences, *(f"{title}\n{table}" for title, table in self.tables.items())])

    def _repr_html_(self) -> str:
        """For a notebook."""
        parts = [heading(self.headline), self.detail]
        for title, picture in self.pictures.items():
            parts += [heading(title), image(self.svg(title), title), picture.key]
        tables = (table_html(table, title) for title, table in self.tables.items())
        return shown(*parts, *self.printed_remarks, *tables)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Blocked(Page):
    """What stands in for a page that a fault or a limit blocks, or that does not apply."""

    problem: str
    fault_path: Path = ()

    def as_fault(self) -> Fault:
        """For an export, which stops at it."""
        return Fault((), self.problem.removeprefix("⚠ ").removesuffix("."))

    def __repr__(self) -> str:
        return f"{self.verdict}\n{self.problem}"

    def _repr_html_(self) -> str:
        return shown(heading(self.verdict), self.problem)
