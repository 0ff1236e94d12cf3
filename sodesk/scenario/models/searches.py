"""Searches among a tree's options, with the looks made so far."""

from pydantic import StrictBool, StrictInt

from sodesk.scenario.models.base import Model, Noted
from sodesk.scenario.models.fields import Name, Number, Points, TreeName


class Look(Model):
    label: Name = ""
    value: Number = 0


class LookTime(Model):
    label: Name = ""
    time: Number = 1


class Search(Noted):
    tree: TreeName = ""
    seconds_per_look: Number = 1
    times: tuple[LookTime, ...] = ()
    must_look: StrictBool = False
    stop_value: Points = ()
    seed: StrictInt = 0
    looks: tuple[Look, ...] = ()
