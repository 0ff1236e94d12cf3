"""The edits behind what a user does to a run."""

from sodesk.scenario.beliefs.edits import set_number
from sodesk.scenario.edits import Edit, check_new_name, free_name, put
from sodesk.scenario.models import Number, Option, Scenario

_FIRST_BELIEFS = {"fair": {"known": [0.5, 0.5]}, "unsure": {}}


def _values(scenario: Scenario, belief: str) -> list[int] | None:
    """For a belief that has none of its own: the first outcome wins 1, and the last loses 1."""
    model = scenario.beliefs[belief]
    return None if model.values else [1, *[0] * (len(model.outcomes) - 2), -1]


def _option(scenario: Scenario, label: str, belief: str) -> dict[str, object]:
    option: dict[str, object] = {"label": label, "belief": belief}
    if values := _values(scenario, belief):
        option["values"] = values
    return option


def create(scenario: Scenario) -> tuple[str, list[Edit]]:
    """Between the first two beliefs or, if there are none, between a fair coin and an untested one."""
    name = free_name("run", scenario.runs)
    edits = []
    options = [_option(scenario, belief, belief) for belief in list(scenario.beliefs)[:2]]
    if not options:
        for belief, prior in _FIRST_BELIEFS.items():
            edits.append(put(("beliefs", belief), {"outcomes": ["win", "lose"], "values": [1, -1], **prior}))
            options.append({"label": belief, "belief": belief})
    return name, [*edits, put(("runs", name), {"trials": 100, "options": options})]


def add_option(scenario: Scenario, name: str) -> list[Edit]:
    """On a belief that is not yet in use, or else a copy of the last."""
    options = scenario.runs[name].options
    unused = [belief for belief in scenario.beliefs if all(belief != option.belief for option in options)]
    label = free_name(unused[0] if unused else "option", (option.label for option in options))
    if unused:
        made = _option(scenario, label, unused[0])
    else:
        last = options[-1].plain() if options else {}
        made = {**last, "label": label}
    return [Edit("insert", ("runs", name, "options", len(options)), made)]


def relabel(scenario: Scenario, name: str, index: int, label: str) -> list[Edit]:
    check_new_name(label, (option.label for option in scenario.runs[name].options), ("runs", name))
    return [put(("runs", name, "options", index, "label"), label)]


def set_belief(scenario: Scenario, name: str, index: int, belief: str) -> list[Edit]:
    """Its values stay if they still fit."""
    option = scenario.runs[name].options[index]
    path = ("runs", name, "options", index)
    outcomes = scenario.beliefs[belief].outcomes
    values = values_of(scenario, option)
    fits = len(values) == len(outcomes) and (option.values or not scenario.beliefs[belief].values)
    return [
        put((*path, "belief"), belief),
        put((*path, "values"), values if fits else _values(scenario, belief)),
        put((*path, "stop_on"), [outcome for outcome in option.stop_on if outcome in outcomes] or None),
    ]


def values_of(scenario: Scenario, option: Option) -> tuple[Number, ...]:
    """Its own, or else its belief's."""
    belief = scenario.beliefs.get(option.belief)
    return option.values or (belief.values if belief else None) or ()


def set_value(scenario: Scenario, name: str, index: int, outcome: int, value: Number) -> list[Edit]:
    option = scenario.runs[name].options[index]
    size = len(scenario.beliefs[option.belief].outcomes)
    return set_number(
        ("runs", name, "options", index, "values"), values_of(scenario, option), size, outcome, value, 0
    )


def set_steps(scenario: Scenario, name: str, steps: str) -> list[Edit]:
    """Factors need something to multiply, and a new run's 1 and -1 become a tenth more or less."""
    run = scenario.runs[name]
    path = ("runs", name)
    edits = [put((*path, "steps"), steps)]
    if steps == "multiply" and run.start == 0:
        edits.append(put((*path, "start"), 100))
        for i, option in enumerate(run.options):
            values = values_of(scenario, option)
            if set(values) - {0} == {1, -1}:
                edits.append(put((*path, "options", i, "values"), [1 + int(value) / 10 for value in values]))
    return edits
