"""What the keys of a file, and the words that they take, are called in a report."""

from sodesk.scenario.models.base import Model

_LABELS = {
    "add": "Makes true",
    "absent": "Seen to be false",
    "amounts": "Between each pair of",
    "between": "Range",
    "care": "The other agent's care",
    "change": "Probability of a change",
    "criteria": "Criteria, and their weights",
    "decisions": "Decisions that a study serves",
    "doubt": "Doubt is multiplied by",
    "fall_at": "Falls at",
    "falls": "Falls by going",
    "fixed_cost": "Fixed cost of a study",
    "follows": "Depends on",
    "for": "For each of",
    "goes_on": "Probability of going on after a trial",
    "halts": "A fall ends the path",
    "history": "Done so far",
    "horizon": "Most actions",
    "label": "Name",
    "likely": "Likeliest",
    "lower": "Lower curve",
    "noise": "Error of a measurement",
    "null": "Fair means",
    "observations": "Observed",
    "quit_at": "Quits at",
    "recover_at": "Recovers at",
    "remove": "Makes false",
    "root": "First node",
    "score": "The utility is that of",
    "sd": "Standard deviation",
    "secret": "Mystery coin or die",
    "seen": "Seen to be true",
    "started": "Under way",
    "starts_on": "Starts on the curve",
    "steps": "Each payoff",
    "stop_on": "Stops on",
    "stop_value": "Cost of a look, by time",
    "switch_cost": "Cost of a switch",
    "switching": "May switch",
    "thinks": "What the other agent may think",
    "trial_cost": "Cost of a trial",
    "upper": "Upper curve",
    "value": "Payoff",
    "values": "Payoffs",
    "watched": "Seen of the other agent",
    "Amount.observations": "Measured",
    "Correlation.value": "Correlation",
    "Look.value": "Value found",
    "Opinion.trials": "As sure as after so many trials",
    "Plan.hidden": "Not known at the start",
    "Plan.start": "True at the start",
    "Run.start": "Starting total",
    "Tree.start": "Starting total",
}
"""By key, or by model and key. A key that is not here says what it is."""

CHOICES = {
    "rule": {
        "max-expected": "the highest expected value",
        "min-expected": "the lowest expected cost",
        "maximin": "the highest of the lowest payoffs",
        "maximax": "the highest of the highest payoffs",
        "minimax": "the lowest of the highest payoffs",
        "minimin": "the lowest of the lowest payoffs",
    },
    "follows": {"total": "the total", "last": "the latest payoff"},
    "score": {"end": "the final total", "each": "the total after each trial, added up"},
    "steps": {"add": "is added to the total", "multiply": "multiplies the total"},
    "p": {"#": "the rest"},
}


def label_of(model: Model, key: str) -> str:
    plain = _LABELS.get(key, key.replace("_", " ").capitalize())
    return _LABELS.get(f"{type(model).__name__}.{key}", plain)
