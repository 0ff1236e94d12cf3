"""Amounts that stand side by side in a sentence."""

from collections.abc import Sequence

from sodesk.units import Unit


def amount_texts(unit: Unit, amounts: Sequence[float]) -> list[str]:
    """Each as short as it can be, unless it takes more digits to tell them apart."""
    short = [unit.number(amount) for amount in amounts]
    return short if len(set(short)) == len(set(amounts)) else unit.numbers(amounts)
