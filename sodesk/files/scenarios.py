"""Scenario files, and the examples that ship."""

import os
import re
from dataclasses import dataclass
from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

from sodesk.core.collector import collector_paused
from sodesk.files.disk import ScenarioError, decode, opening_text, read_bytes, readable, write_atomically
from sodesk.files.toml.reading import loads
from sodesk.files.toml.statements import line_of
from sodesk.scenario.amounts.draws import Draws
from sodesk.scenario.check import all_faults
from sodesk.scenario.faults import Fault, quote, unknown
from sodesk.scenario.models import FORMAT, Scenario
from sodesk.scenario.view import ViewState


@dataclass(frozen=True)
class Source:
    """A scenario as it was read or last saved."""

    scenario: Scenario
    view: ViewState
    name: str = ""
    text: str = ""
    path: Path | None = None
    """None for an example or another program's file, which open as copies."""
    draws: Draws | None = None
    """Of another program's file that makes random draws. They last while the scenario is open."""

    def changed_on_disk(self) -> bool:
        try:
            return self.path is not None and decode(read_bytes(self.path), self.path) != self.text
        except ScenarioError:
            return self.path is not None and os.path.exists(self.path)

    def check(self, scenario: Scenario | None = None) -> None:
        """Raise the first fault of the scenario, or of a changed copy of it."""
        faults = all_faults(scenario or self.scenario)
        first = next(faults, None)
        if first is None:
            return
        if self.text:
            raise _error(self.name, self.text, first)
        # With no lines to point to, name every tree at fault.
        distinct = dict.fromkeys(map(str, (first, *faults)))
        raise ScenarioError(f"{self.name}: {'; '.join(distinct)}")


def _error(name: str, text: str, fault: Fault) -> ScenarioError:
    line = line_of(text, fault.path)
    return ScenarioError(f"{name}, line {line}: {fault}" if line else f"{name}: {fault}")


def split(data: dict[str, Any]) -> tuple[Scenario, ViewState]:
    """A file's data as its scenario and its view. Raises Fault if it has the wrong format or shape."""
    version = data.get("format")
    if version is None:
        raise Fault((), f"a scenario must begin with the line: format = {FORMAT}")
    if isinstance(version, int | float) and version > FORMAT:
        raise Fault(
            ("format",), f"it is {version}, which needs a newer sodesk; this one reads format {FORMAT}"
        )
    if version != FORMAT:
        raise Fault(("format",), f"it should be the number {FORMAT}, not {quote(version)}")
    # In this order the view's validator, which is built on first use, shares the scenario's.
    scenario = Scenario.of({key: value for key, value in data.items() if key != "view"})
    return scenario, ViewState.of(data.get("view", {}), ("view",))


def _joined(scenario: Scenario, view: ViewState) -> dict[str, Any]:
    """The reverse of `split`."""
    data = {"format": FORMAT, **scenario.plain()}
    if settings := view.plain():
        data["view"] = settings
    return data


def parse(text: str, name: str, path: Path | None = None) -> Source:
    """Raises ScenarioError if the text cannot be read at all. What is read may still have faults."""
    try:
        return Source(*split(loads(text)), name, text, path)
    except Fault as fault:
        raise _error(name, text, fault) from None
    except RecursionError:
        raise ScenarioError(f"{name}: its brackets are nested too deeply") from None
    except ValueError as error:
        cause = str(error)
        if re.search("[“”‘’]", text):  # noqa: RUF001
            cause += "; if that line has curly quotes, make them straight"
        raise ScenarioError(f"{name}: this is not valid TOML: {cause}") from None


@collector_paused()
def read(where: str | Path) -> Source:
    """A file or, if there is none of that name, an example."""
    path = Path(where)
    shipped = examples()
    if not os.path.isfile(path) and str(where) in shipped:
        return read_example(str(where))
    if not os.path.lexists(path) and re.fullmatch(r"[\w-]+", str(where)):
        raise ScenarioError(f"{where}: {unknown('file or example', str(where), shipped)}")
    text = decode(read_bytes(path), path)
    name = readable(path)
    if not _is_json(path, text):
        return parse(text, name, path.absolute())
    from sodesk.files import silverdecisions  # loaded late, so that commands start sooner

    try:
        scenario, view = silverdecisions.convert(text)
        uncertain = silverdecisions.with_amounts(text)
    except Fault as fault:
        raise _error(name, "", fault) from None
    return Source(scenario, view, name, draws=Draws(scenario, uncertain) if uncertain else None)


def _is_json(path: Path, text: str) -> bool:
    """SilverDecisions files are often passed around as .txt. No TOML begins with a brace."""
    return path.suffix.lower() == ".json" or text.lstrip().startswith("{")


def is_scenario(path: Path) -> bool:
    """Whether a file whose name suggests a table of data holds a scenario or a SilverDecisions tree."""
    text = opening_text(path)
    return _is_json(path, text) or re.search(r"^format *= *\d", text, re.MULTILINE) is not None


def read_example(name: str) -> Source:
    return parse(examples()[name].read_text(encoding="utf-8"), name)


@cache
def example_headings() -> dict[str, Scenario]:
    """By name, each example without its items."""
    texts = {name: file.read_text(encoding="utf-8") for name, file in examples().items()}
    return {name: parse(text.partition("\n[")[0], name).scenario for name, text in texts.items()}


def to_text(source: Source, scenario: Scenario, view: ViewState) -> str:
    """The source's text, changed only where it must be."""
    from sodesk.files.toml.patch import patch

    text = source.text.replace("\r\n", "\n") or f"format = {FORMAT}\n"
    old = _joined(source.scenario, source.view) if source.text else {"format": FORMAT}
    new = patch(text, old, _joined(scenario, view), lambda data: _joined(*split(data)))
    return new.replace("\n", "\r\n") if "\r\n" in source.text else new


def save(source: Source, scenario: Scenario, view: ViewState, path: Path) -> Source:
    if _is_json(path, opening_text(path)):
        raise ScenarioError(f"{path}: a scenario is saved as .toml, and never over a SilverDecisions file")
    text = to_text(source, scenario, view)
    write_atomically(path, text.encode())
    return Source(scenario, view, readable(path), text, path.absolute(), source.draws)


def examples() -> dict[str, Traversable]:
    """By name, in the order of the gallery, which is that of the numbers that their files begin with."""
    files = sorted((resources.files("sodesk_resources") / "examples").iterdir(), key=lambda file: file.name)
    return {
        file.name.partition("-")[2].removesuffix(".toml"): file
        for file in files
        if file.name.endswith(".toml")
    }
