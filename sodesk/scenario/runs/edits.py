"""The edits behind what a user does to a run."""

from contextlib import suppress
from operator import itemgetter

from sodesk.scenario.beliefs.edits import set_number
from sodesk.scenario.edits import Edit, apply, check_new_name, free_name, moved, put
from sodesk.scenario.faults import Fault, first_repeat
from sodesk.scenario.models import Number, Option, Run, Scenario
from sodesk.scenario.runs.compile import compile_run, count_of_trials
from sodesk.scenario.uses import newest, unit_in_use
from sodesk.scenario.variables.formulas import variables_of

_FIRST_TRIALS = 100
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
    """Between the two newest beliefs or, if there are none, between a fair coin and an untested one.

    It takes the newest utility, and the unit that is in use.
    """
    name = free_name("run", scenario.runs)
    path = ("runs", name)
    edits = []
    options = [_option(scenario, belief, belief) for belief in list(scenario.beliefs)[-2:]]
    if not options:
        for belief, prior in _FIRST_BELIEFS.items():
            edits.append(put(("beliefs", belief), {"outcomes": ["win", "lose"], "values": [1, -1], **prior}))
            options.append({"label": belief, "belief": belief})
    edits.append(put(path, {"trials": _FIRST_TRIALS, "options": options}))
    if unit := unit_in_use(scenario):
        edits.append(put((*path, "unit"), unit))
    return name, edits + _with_newest_utility(apply(scenario, edits), name)


def _with_newest_utility(scenario: Scenario, name: str) -> list[Edit]:
    """A utility such as log(x) cannot start from 0. The run then starts with twice what it can lose.

    If that does not suit the utility either, the run goes without it.
    """
    utility = newest(scenario, "utilities")
    if utility is None:
        return []
    path = ("runs", name)
    taken = [put((*path, "utility"), utility)]
    with suppress(Fault):
        compile_run(apply(scenario, taken), name)
        return taken
    with suppress(Fault):
        payoffs = [value for option in scenario.runs[name].options for value in values_of(scenario, option)]
        largest = float(abs(variables_of(scenario).numbers(payoffs, path)).max())
        taken.append(moved(scenario, (*path, "start"), 2 * _FIRST_TRIALS * largest))
        compile_run(apply(scenario, taken), name)
        return taken
    return []


def add_option(scenario: Scenario, name: str) -> list[Edit]:
    """On a belief that is not yet in use, or else a copy of the last."""
    options = scenario.runs[name].options
    unused = [belief for belief in scenario.beliefs if all(belief != option.belief for option in options)]
    stem = unused[0] if unused else f"option {len(options) + 1}"
    label = free_name(stem, (option.label for option in options))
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


def lengths_of(run: Run) -> list[tuple[Number, Number]]:
    """Each number of trials with its weight. A single number has weight 1."""
    if isinstance(run.trials, dict):
        return [(int(key) if key.isdecimal() else key, weight) for key, weight in run.trials.items()]
    return [] if run.trials is None else [(run.trials, 1)]


def _with_lengths(scenario: Scenario, name: str, lengths: list[tuple[Number, Number]]) -> list[Edit]:
    """One length is written as a plain number. Among several, a formula gives way to its value."""
    path = ("runs", name, "trials")
    if not lengths:
        raise Fault(path, "a run needs its number of trials")
    if len(lengths) == 1:
        return [put(path, lengths[0][0])]
    variables = variables_of(scenario)
    counted = [(count_of_trials(trials, variables, path), weight) for trials, weight in lengths]
    repeated = first_repeat(str(trials) for trials, _ in counted)
    if repeated is not None:
        raise Fault(path, f"the length {repeated} is listed already")
    return [put(path, {str(trials): weight for trials, weight in sorted(counted, key=itemgetter(0))})]


def set_length(scenario: Scenario, name: str, row: int, trials: Number | None) -> list[Edit]:
    """The row after the last adds a length, and None removes one."""
    lengths = lengths_of(scenario.runs[name])
    weight = lengths[row][1] if row < len(lengths) else 1
    lengths[row : row + 1] = [] if trials is None else [(trials, weight)]
    return _with_lengths(scenario, name, lengths)


def set_length_weight(scenario: Scenario, name: str, row: int, weight: Number | None) -> list[Edit]:
    """None removes the length."""
    lengths = lengths_of(scenario.runs[name])
    if weight is None:
        return set_length(scenario, name, row, None)
    if row == len(lengths) or len(lengths) == 1:
        raise Fault(("runs", name, "trials"), "type another number of trials first, and then the weights")
    lengths[row] = (lengths[row][0], weight)
    return _with_lengths(scenario, name, lengths)
