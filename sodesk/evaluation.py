"""Every figure of a scenario, computed on demand."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from numbers import Integral
from typing import Any

from sodesk.core import limits
from sodesk.core.numbers import TooBigError
from sodesk.files.disk import ScenarioError
from sodesk.pages.catalogue import kind_of
from sodesk.pages.plans.warnings import plan_warnings
from sodesk.pages.precision import tree_notice
from sodesk.pages.runs import notices as run_notices
from sodesk.pages.types import why_not
from sodesk.results.figures import Analysis, Figures, NoFigure, plain
from sodesk.results.trees.tree import analyse_tree
from sodesk.scenario.faults import Fault, place
from sodesk.scenario.models import Scenario
from sodesk.scenario.plans.compile import compile_plan
from sodesk.scenario.trees.compile import compile_tree


@dataclass(frozen=True)
class _Paged:
    """An item whose sentences come from its pages."""

    section: str
    scenario: Scenario
    name: str

    def figures(self, trials: tuple[int, ...]) -> Figures:
        found: Figures = import_module(f"sodesk.results.{self.section}.json").figures(
            self.scenario, self.name, trials
        )
        return found

    def verdict(self) -> str:
        return kind_of(self.section).verdict(self.scenario, self.name)

    def details(self, trials: tuple[int, ...]) -> list[str]:
        details = kind_of(self.section).details
        return details(self.scenario, self.name, trials) if details else []


ANALYSES: dict[str, Callable[[Scenario, str], Analysis]] = {
    "beliefs": partial(_Paged, "beliefs"),
    "trees": analyse_tree,
    "searches": partial(_Paged, "searches"),
    "runs": partial(_Paged, "runs"),
    "plans": partial(_Paged, "plans"),
}
DEFAULT_TRIALS = (1, 10)


class Results:
    """`get` computes only the part that is asked for, and nothing is computed twice."""

    def __init__(self, scenario: Scenario, trials: Iterable[int] = DEFAULT_TRIALS) -> None:
        self.scenario = scenario
        self.trials = tuple(int(n) if isinstance(n, Integral) else n for n in trials)
        if not all(isinstance(n, int) and 0 <= n <= limits.SAMPLE_TRIALS for n in self.trials):
            raise ValueError(f"trials must be whole numbers from 0 to {limits.SAMPLE_TRIALS:,}")
        self._notices: dict[str, None] = {}
        self._figures: Figures = {
            section: {name: partial(self._figures_of, section, name) for name in scenario.section(section)}
            for section in ANALYSES
        }

    def _figures_of(self, section: str, name: str) -> Figures:
        return ANALYSES[section](self.scenario, name).figures(self.trials)

    def _step(self, holder: Any, path: tuple[str | int, ...]) -> Any:
        key = str(path[-1]) if isinstance(holder, dict) else path[-1]
        if callable(holder[key]):
            try:
                holder[key] = holder[key]()
            except (NoFigure, TooBigError) as error:
                holder[key] = None
                self._notices[f"{place(path[:2])}: {why_not(error)}"] = None
            except Fault as fault:  # one that shows only in the computing
                raise ScenarioError(str(fault)) from None
        return plain(holder[key])

    def _whole(self, value: Any, path: tuple[str | int, ...]) -> Any:
        if isinstance(value, dict):
            return {key: self._whole(self._step(value, (*path, key)), (*path, key)) for key in value}
        return list(value) if isinstance(value, list) else value

    def get(self, *path: str | int) -> Any:
        """Part of `to_dict()`, such as `get("trees", "bet", "evpi")`. Raises KeyError for an unknown step."""
        if not path or path[0] == "notices":
            whole = self.to_dict()
            return whole["notices"] if path else whole
        value: Any = self._figures
        for depth in range(1, len(path) + 1):
            value = None if value is None else self._step(value, path[:depth])
        return self._whole(value, path)

    def to_dict(self) -> dict[str, Any]:
        """Everything, as `sodesk eval --json` prints it."""
        return {**self._whole(self._figures, ()), "notices": [*self._remarks(), *sorted(self._notices)]}

    def _remarks(self) -> Iterator[str]:
        scenario = self.scenario
        yield from scenario.notices
        layouts = {("trees", name): compile_tree(scenario, name).layout for name in scenario.trees}
        starts = [
            (path, each.utility.cliff, each.start, False) for path, each in layouts.items() if each.utility
        ]
        yield from dict.fromkeys(
            f"{place(path)}: it starts at {start:g}, where it has already fallen and halted"
            for path, cliff, start, lower in starts
            if cliff.halted(cliff.arrive(start, lower))
        )
        for name in scenario.runs:
            if notice := run_notices.halted_notice(scenario, name):
                yield f"{place(('runs', name))}: {notice}"
        for path, layout in layouts.items():
            with suppress(TooBigError):  # its figures say so
                if notice := tree_notice(layout):
                    yield f"{place(path)}: {notice}"
        for name in scenario.runs:
            if notice := run_notices.precision_notice(scenario, name):
                yield f"{place(('runs', name))}: {notice}"
        for name in scenario.plans:
            yield from (
                f"{place(('plans', name))}: {text}" for text in plan_warnings(compile_plan(scenario, name))
            )

    def verdicts(self, *, details: bool = True) -> str:
        """The results in words, as `sodesk eval` prints them."""
        blocks = [self.scenario.title] if self.scenario.title else []
        for section, analyse in ANALYSES.items():
            for name in self.scenario.section(section):
                analysis, lines = analyse(self.scenario, name), [place((section, name))]
                try:
                    lines.append(f"  {analysis.verdict()}")
                    lines += [f"    {line}" for line in (analysis.details(self.trials) if details else ())]
                except (NoFigure, TooBigError) as error:
                    lines.append(f"  This is {why_not(error)}.")
                except Fault as fault:
                    raise ScenarioError(str(fault)) from None
                blocks.append("\n".join(lines))
        return "\n\n".join([*blocks, *self._remarks()])
