"""The records that list a page, and a kind of item with its pages."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from sodesk import words
from sodesk.core.numbers import TooBigError
from sodesk.drawing.scene import Scene
from sodesk.pages.features import Feature
from sodesk.pages.page import Blocked, Page
from sodesk.pages.settings import Settings
from sodesk.results.figures import NoFigure, OnlyBounded
from sodesk.scenario.faults import Fault, unknown
from sodesk.scenario.models import Scenario
from sodesk.scenario.trees.names import fault_text

S = TypeVar("S", bound=Settings)
P = TypeVar("P", bound=Page)
OBSTACLES = (Fault, NoFigure, TooBigError)
"""What may stand in the way of a page, and is then shown in its place."""
NOTHING_YET = "This page has nothing to show yet."


def why_not(error: Exception) -> str:
    if isinstance(error, OnlyBounded):
        return f"{error} from {words.span(error.ends)}"
    return f"too big to compute: {error}" if isinstance(error, TooBigError) else str(error)


def blocked_by(error: Exception, scenario: Scenario | None = None) -> Blocked:
    """Given the scenario, a fault names a tree's node by its path."""
    if isinstance(error, Fault):
        text = str(error) if scenario is None else fault_text(scenario, error)
        return Blocked(
            verdict="Mend the fault below to see this page.", problem=f"⚠ {text}", fault_path=error.path
        )
    is_too_big = isinstance(error, TooBigError)
    verdict = "This page is too big to compute." if is_too_big else NOTHING_YET
    return Blocked(verdict=verdict, problem=Fault((), why_not(error)).sentence)


@dataclass(frozen=True)
class PageType(Generic[S, P]):
    """One question that can be asked of any item of a kind."""

    id: str
    """It never changes: files, scripts and `--page` use it."""
    title: str
    settings: type[S]
    make: Callable[[Scenario, str, S], P]
    """From the scenario, the item's name and the settings. It may raise one of `OBSTACLES`."""
    about: str = ""
    """One sentence, for the tab's tooltip."""
    manual: str = ""
    """The page of the manual that F1 opens, if not that of the kind."""
    method: str = ""
    """For *How this is computed*: the route, with the papers' names and equation numbers."""
    method_with: Mapping[Feature, str] = field(default_factory=dict, compare=False)
    """The sentences of the route that hold only for an item with some feature."""
    released_title: str = ""
    """The title under which the first release saved it, if that was another."""
    under_more: bool = False
    applies: Callable[[Scenario, str], bool] | None = None
    """Whether an item has its tab. It is asked on the window's thread, so it reads the models and compiles nothing."""

    def method_for(self, features: Collection[Feature]) -> str:
        further = (text for feature, text in self.method_with.items() if feature in features)
        return " ".join([self.method, *further])

    @property
    def whole_method(self) -> str:
        return self.method_for(self.method_with)

    def compute(self, scenario: Scenario, name: str, settings: S, *, pictures: bool = False) -> P | Blocked:
        """With `pictures`, those are made now too, and not when they are first asked for."""
        try:
            page = self.make(scenario, name, settings)
            if pictures:
                page.prepare()
        except OBSTACLES as error:
            return blocked_by(error, scenario)
        return page


AnyPageType = PageType[Any, Any]


@dataclass(frozen=True)
class ItemKind:
    """All that can be shown of the items in one section of a scenario."""

    pages: Sequence[AnyPageType]
    """In the order of their tabs."""
    details: Callable[[Scenario, str, tuple[int, ...]], list[str]] | None = None
    """From the item's name and the sample sizes for EVSI, the lines that follow `verdict` in print."""
    thumbnail: Callable[[Scenario, str], Scene] | None = None
    headline: Callable[[Scenario, str], str] | None = None
    """What stands for an item in print, if that is not always the first page's verdict."""
    notices: Callable[[Scenario, str], list[str]] | None = None
    """What a user should hear about an item besides its results, with no full stops."""

    def verdict(self, scenario: Scenario, name: str) -> str:
        """The sentence that stands for an item in print. It may raise one of `OBSTACLES`."""
        if self.headline:
            return self.headline(scenario, name)
        first = self.pages[0]
        return str(first.make(scenario, name, first.settings()).verdict)

    def find(self, wanted: str) -> AnyPageType | None:
        """By its id, its title, or the title that the first release saved."""
        named = (
            page for page in self.pages if wanted in (page.id, page.title, page.released_title or page.id)
        )
        return next(named, None)

    def named(self, wanted: str) -> AnyPageType:
        """Raises KeyError, naming the nearest, if there is none."""
        page = self.find(wanted)
        if page is None:
            raise KeyError(unknown("page", wanted, [each.id for each in self.pages]))
        return page

    def left_on(self, view: Mapping[str, object]) -> AnyPageType:
        """The page that an item's saved view shows."""
        return self.find(str(view.get("page", ""))) or self.pages[0]
