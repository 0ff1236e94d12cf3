"""The tables of a scenario's inputs. They follow the models, so a new key is in them as soon as a file has it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from sodesk import words
from sodesk.pages.catalogue import SECTIONS
from sodesk.pages.inputs.cells import cell_of, in_order, keys_of, models_in, text_of
from sodesk.pages.inputs.labels import label_of
from sodesk.pages.page import Table
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Node, Run, Scenario, Tree
from sodesk.scenario.models.base import Model
from sodesk.scenario.uses import used_by
from sodesk.scenario.variables.formulas import variables_of
from sodesk.units import NO_UNIT, Unit

_A_ROW_EACH = ("beliefs", "groups", "amounts", "correlations", "utilities")
"""The items of other sections have parts of their own, and so get tables of their own."""
_NOUNS = {"correlations": "correlation", **{name: section.noun for name, section in SECTIONS.items()}}


class InputTable(NamedTuple):
    title: str
    table: Table


def _unit_of(item: Model) -> Unit:
    is_factors = isinstance(item, Run) and item.steps == "multiply"
    return NO_UNIT if is_factors else Unit(getattr(item, "unit", "")).brief


def _without_blank_columns(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> Table:
    kept = [j for j in range(len(headings)) if any(row[j] for row in rows)] or [0]
    return Table([headings[j] for j in kept], [[row[j] for j in kept] for row in rows])


def _rows_table(models: Sequence[Model], names: Sequence[str], noun: str, unit: Unit | None = None) -> Table:
    """A column for each key that any of them has. Without a `unit`, each has its own."""
    keys = in_order(type(models[0]), {key for model in models for key in keys_of(model)})
    rows = [
        [name, *(cell_of(model, key, unit or _unit_of(model)) for key in keys)]
        for name, model in zip(names, models, strict=True)
    ]
    return _without_blank_columns([noun, *(label_of(models[0], key) for key in keys)], rows)


def _node_text(node: Node) -> str:
    parts = ["hidden chance" if node.hidden else node.key]
    if node.belief:
        parts.append(f"from the belief {words.named(node.belief)}")
    if node.event:
        parts.append(f"the event {words.named(node.event)}")
    return "\n".join(filter(None, [", ".join(parts), node.note]))


def _nodes_table(tree: Tree) -> Table:
    """A row for each branch, and a column for each criterion."""
    unit = _unit_of(tree)
    rows = []
    for name, node in tree.nodes.items():
        about = [name, _node_text(node)]
        for branch in node.branches:
            by_criterion = branch.value if isinstance(branch.value, dict) else {}
            payoffs = ["" if by_criterion else text_of(branch.value, unit)]
            payoffs += [text_of(by_criterion.get(criterion)) for criterion in tree.criteria]
            rows.append(
                [*about, branch.label, cell_of(branch, "p", unit), *payoffs, branch.to or "", branch.note]
            )
            about = ["", ""]
    headings = ["Node", "Kind", "Branch", "Probability", "Payoff", *tree.criteria, "Leads to", "Note"]
    return _without_blank_columns(headings, rows)


def _item_tables(title: str, item: Model) -> Iterator[InputTable]:
    """Its settings, and then a table for each list of parts."""
    unit = _unit_of(item)
    keys = [key for key in keys_of(item) if key != "note"]
    settings = [
        [label_of(item, key), cell_of(item, key, unit)] for key in keys if not models_in(getattr(item, key))
    ]
    if settings:
        yield InputTable(title, Table(["Setting", "As given"], settings))
    for key in keys:
        parts = getattr(item, key)
        models = models_in(parts)
        heading = f"{title}: {label_of(item, key).lower()}"
        if isinstance(item, Tree) and key == "nodes":
            yield InputTable(heading, _nodes_table(item))
        elif models:
            names = list(parts) if isinstance(parts, Mapping) else [""] * len(models)
            yield InputTable(heading, _rows_table(models, names, "Name", unit))


def _variables_table(scenario: Scenario) -> Table:
    """A formula is also worked out, unless it is uncertain or has a fault."""
    rows = []
    for name, given in scenario.variables.items():
        value = ""
        if isinstance(given, str):
            with suppress(Fault):
                value = NO_UNIT.number(variables_of(scenario).number(given, ("variables", name)))
        rows.append([name, text_of(given), value])
    return _without_blank_columns(["Variable", "As given", "Comes to"], rows)


def _with_what_they_use(scenario: Scenario, addresses: Collection[str]) -> set[tuple[str, str]]:
    """A correlation counts as used by its amounts, since measuring one tells of the others."""
    waiting = [(section, name) for section, _, name in (each.partition(".") for each in addresses)]
    found = set()
    while waiting:
        section, name = item = waiting.pop()
        if item not in found:
            found.add(item)
            waiting += used_by(scenario, section, name)
            if section == "amounts":
                waiting += [
                    ("correlations", key)
                    for key, each in scenario.correlations.items()
                    if name in each.amounts
                ]
    return found


def input_tables(scenario: Scenario, addresses: Collection[str]) -> Iterator[InputTable]:
    """Of the variables, of the items at these addresses, and of all that those use."""
    wanted = _with_what_they_use(scenario, addresses)
    if scenario.variables:
        yield InputTable("Variables", _variables_table(scenario))
    for section in dict.fromkeys((*_A_ROW_EACH, *SECTIONS)):
        items = {name: item for name, item in scenario.section(section).items() if (section, name) in wanted}
        noun = _NOUNS[section].capitalize()
        if section not in _A_ROW_EACH:
            for name, item in items.items():
                yield from _item_tables(f"{noun} {words.named(name)}", item)
        elif items:
            yield InputTable(section.capitalize(), _rows_table(list(items.values()), list(items), noun))
