"""The value of any key as a text. It compiles nothing, so it reads items with faults too."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from sodesk import words
from sodesk.core import limits
from sodesk.pages.inputs.labels import CHOICES, label_of
from sodesk.scenario.beliefs.constraints.sentences import sentence_of
from sodesk.scenario.models import Amount, Belief, Run, Search, Utility
from sodesk.scenario.models.base import Model
from sodesk.scenario.models.beliefs import Prior, Urn
from sodesk.units import NO_UNIT, Unit

_MOST_LISTED = 100
_IN_THE_UNIT = {
    *("value", "values", "start", "cost", "fixed_cost", "trial_cost", "quit_at"),
    *("between", "mean", "sd", "low", "likely", "high", "noise", "observations"),
}
"""Keys whose numbers are amounts in their item's unit."""
_PLACES = {"label": -4, "for": -3, "when": -2, "needs": -2, "unless": -1, "note": 1}
"""Keys that come before the others, or after."""
_SHOWN_WITH_ANOTHER = {Belief: ("known", "interval", "constraints", "mixture"), Amount: ("sure",)}
_ALWAYS_SHOWN = {Belief: ("prior",), Amount: ("family",)}


def keys_of(model: Model) -> list[str]:
    """Those that were given, in the model's order, and with the note last."""
    keys = {key for key in model.model_fields_set if getattr(model, key) not in (None, "", (), {})}
    keys.update(*(shown for kind, shown in _ALWAYS_SHOWN.items() if isinstance(model, kind)))
    keys.difference_update(*(shown for kind, shown in _SHOWN_WITH_ANOTHER.items() if isinstance(model, kind)))
    return in_order(type(model), keys)


def in_order(kind: type[Model], keys: set[str]) -> list[str]:
    places = _PLACES | {"outcomes": -1} if kind is Belief else _PLACES
    return sorted((key for key in kind.model_fields if key in keys), key=lambda key: places.get(key, 0))


def _joined(texts: Iterable[str], joiner: str = "; ") -> str:
    listed = list(texts)
    if len(listed) > _MOST_LISTED:
        listed[_MOST_LISTED:] = [f"and {len(listed) - _MOST_LISTED:,} more"]
    return listed[0] if len(listed) == 1 else joiner.join(listed)


def _joiner(parts: Iterable[object]) -> str:
    """Parts that have parts of their own get a line each."""
    return "\n" if any(isinstance(each, Model | Mapping | tuple) for each in parts) else "; "


def _phrase(model: Model, unit: Unit) -> str:
    """A model within a cell."""
    phrases = []
    for key in keys_of(model):
        text = cell_of(model, key, unit)
        is_named = key not in _IN_THE_UNIT and isinstance(getattr(model, key), str | tuple)
        phrases.append(f"{label_of(model, key).lower()} {words.named(text) if is_named else text}")
    return ", ".join(phrases)


def text_of(value: object, unit: Unit = NO_UNIT) -> str:
    """Numbers have all the digits that they were given with."""
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int() | float() if abs(value) <= limits.MAGNITUDE:
            return unit.given(value)
        case Model():
            return _phrase(value, unit) or "nothing"
        case Mapping():
            inner = unit if models_in(value) else NO_UNIT
            return _joined(
                (f"{key}: {text_of(each, inner)}" for key, each in value.items()), _joiner(value.values())
            )
        case tuple():
            return _joined((text_of(each, unit) for each in value), _joiner(value))
        case _:
            return str(value)


def _prior(prior: Prior, belief: Belief) -> str:
    """Of a belief without a mixture, or of one of a mixture's components."""
    if prior.constraints:
        sentences = _joined(sentence_of(each, belief) for each in prior.constraints)
        return f"of the greatest entropy, given that {sentences}"
    if prior.known:
        return f"known to be {text_of(prior.known)}"
    if prior.interval:
        return f"the first is from {' to '.join(map(text_of, prior.interval))}"
    return f"weights {text_of(prior.prior)}" if prior.prior else "flat"


def _component(component: Urn, belief: Belief) -> str:
    name = f"{component.name}, " if component.name else ""
    note = f" ({component.note})" if component.note else ""
    return f"{name}weight {text_of(component.weight)}: {_prior(component, belief)}{note}"


def _whole_prior(belief: Belief, _: Unit) -> str:
    if belief.mixture:
        return _joined((_component(each, belief) for each in belief.mixture), "\n")
    return _prior(belief, belief)


def _counts(belief: Belief, _: Unit) -> str:
    counts: Counter[str] = Counter()
    for each in belief.observations:
        counts.update([each] if isinstance(each, str) else each)
    order = dict.fromkeys((*belief.outcomes, *counts))
    return _joined(f"{outcome}: {counts[outcome]:,}" for outcome in order) if counts else ""


def _secret(belief: Belief, _: Unit) -> str:
    """A report gives away no more than the window does."""
    if belief.secret is None:
        return ""
    return text_of(belief.secret.odds) if belief.secret.revealed else "not yet revealed"


def _range(amount: Amount, unit: Unit) -> str:
    if not amount.between:
        return ""
    ends = " to ".join(text_of(end, unit) for end in amount.between)
    return f"{ends}, with probability {text_of(amount.sure)}"


def _measurements(amount: Amount, unit: Unit) -> str:
    return _joined(
        f"{text_of(each.get('count'))} with a mean of {text_of(each.get('mean'), unit)}"
        if isinstance(each, dict)
        else text_of(each, unit)
        for each in amount.observations
    )


def _lengths(run: Run, _: Unit) -> str:
    if not isinstance(run.trials, dict):
        return text_of(run.trials)
    return _joined(f"{length} with weight {text_of(weight)}" for length, weight in run.trials.items())


def _points(curve: object) -> str:
    if not isinstance(curve, tuple):
        return text_of(curve)
    return _joined(f"{text_of(y)} at {text_of(x)}" for x, y in curve)


_SPECIAL: dict[tuple[type[Model], str], Callable[[Any, Unit], str]] = {
    (Belief, "prior"): _whole_prior,
    (Belief, "observations"): _counts,
    (Belief, "secret"): _secret,
    (Amount, "between"): _range,
    (Amount, "observations"): _measurements,
    (Run, "trials"): _lengths,
    (Search, "stop_value"): lambda search, _: _points(search.stop_value),
    (Utility, "curve"): lambda utility, _: _points(utility.curve),
    (Utility, "upper"): lambda utility, _: _points(utility.upper),
    (Utility, "lower"): lambda utility, _: _points(utility.lower),
}


def cell_of(model: Model, key: str, unit: Unit) -> str:
    """`unit` is that of the item which the model is, or is part of."""
    value = getattr(model, key)
    if special := _SPECIAL.get((type(model), key)):
        return special(model, unit)
    if isinstance(value, str):
        return CHOICES.get(key, {}).get(value, value.strip())
    return text_of(value, unit if key in _IN_THE_UNIT or models_in(value) else NO_UNIT)


def models_in(value: object) -> list[Model]:
    """Of a list or a table of them, such as a run's options."""
    parts = tuple(value.values()) if isinstance(value, dict) else value
    return [each for each in parts if isinstance(each, Model)] if isinstance(parts, tuple) else []
