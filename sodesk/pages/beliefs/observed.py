"""The sentence that says which observations were just added."""

from collections import Counter
from collections.abc import Mapping, Sequence

from sodesk import words
from sodesk.scenario.models import Observation

_LONGEST_NAME = 40


def _quoted(name: str) -> str:
    return words.named(name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…")


def _totals(entries: Sequence[Observation]) -> Counter[str]:
    totals = Counter(entry for entry in entries if isinstance(entry, str))
    for entry in entries:
        if not isinstance(entry, str):
            totals.update(entry)
    return +totals


def observed_sentence(added: Mapping[str, Sequence[Observation]]) -> str:
    """`added` holds the new entries of each belief that has any."""
    totals = _totals([entry for entries in added.values() for entry in entries])
    beliefs = words.listed(map(_quoted, added))
    if totals.total() == 1:
        return f"Added {_quoted(next(iter(totals)))} to {beliefs}."
    counts = words.listed((f"{count:,} {_quoted(name)}" for name, count in totals.most_common()))
    sentence = f"Added {words.counted(totals.total(), 'observation')} to {beliefs}"
    return f"{sentence}: {counts}." if totals else f"{sentence}."
