"""The keys that the models have, and where a scenario gives them."""

from pathlib import Path
from typing import get_args

from sodesk.scenario.models import Model, Scenario

EVERYTHING = Path(__file__).with_name("everything.toml")
"""A small scenario that gives them all."""


def _declared(model, key):
    """As "Prior.known": under the name of the model that the key is inherited from, if it is."""
    owner = next(each for each in reversed(model.__mro__) if key in getattr(each, "model_fields", ()))
    return f"{owner.__name__}.{key}"


def declared_keys(annotation=Scenario):
    if isinstance(annotation, type) and issubclass(annotation, Model):
        fields = {key: field for key, field in annotation.model_fields.items() if not field.exclude}
        own = {_declared(annotation, key) for key in fields}
        return own.union(*(declared_keys(field.annotation) for field in fields.values()))
    return set().union(*map(declared_keys, get_args(annotation)))


def keys_given(holder, path=()):
    """Each with its path."""
    if isinstance(holder, Model):
        for key in sorted(holder.model_fields_set):
            yield _declared(type(holder), key), (*path, key)
            yield from keys_given(getattr(holder, key), (*path, key))
    elif isinstance(holder, dict | tuple):
        for step, inner in holder.items() if isinstance(holder, dict) else enumerate(holder):
            yield from keys_given(inner, (*path, step))
