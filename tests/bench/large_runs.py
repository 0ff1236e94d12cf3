"""Runs that are long, or have many options."""

import time

import sodesk
from tests.bench import Row, forget_run_tables, python
from tests.bench.large import beliefs, run
from tests.bench.policy import two_coins


def many_options(count):
    tables = {"format": 1, **run(100, 6), "beliefs": beliefs(count, 6)}
    tables["runs"]["r"]["options"] = [{"label": name, "belief": name} for name in tables["beliefs"]]
    return tables


def flood(start, goes_on):
    options = [
        {"label": "no insurance", "belief": "day", "values": [400, -250_000]},
        {"label": "insure", "belief": "day", "values": [170, -10_000]},
    ]
    own = {"trials": 3650, "goes_on": goes_on, "start": start, "utility": "ruin", "options": options}
    return {
        "format": 1,
        "beliefs": {"day": {"outcomes": ["quiet", "flood"], "prior": [4001, 3]}},
        "utilities": {"ruin": {"upper": "x", "lower": "x - 5e6", "fall_at": 0, "halts": True}},
        "runs": {"r": own},
    }


def page_seconds(tables, page):
    forget_run_tables()
    began = time.perf_counter()
    sodesk.evaluate(sodesk.from_dict(tables)).page("runs.r", page)
    return time.perf_counter() - began


def rows(user):
    used = python(f"import sodesk; sodesk.evaluate(sodesk.from_dict({many_options(50)})).get('runs', 'r')")
    what = "A run of 100 trials with 50 options of six outcomes, from cold"
    yield Row(what, used.seconds, 5, note=f"{used.megabytes:.0f} MB")
    began = time.perf_counter()
    evpi = sodesk.evaluate(sodesk.from_dict(many_options(5))).get("runs", "r")["evpi"]
    note = f"EVPI {evpi['value']:.1f} ± {evpi['error']:.1f}"
    yield Row("The same with five options, and their EVPI", time.perf_counter() - began, note=note)
    for length, goes_on in (("3,650 trials", 1), ("any of 1 to 3,650 trials", 0.9995)):
        seconds = page_seconds(flood(200_000, goes_on), "preference-map")
        yield Row(f"Where it flips, with its map: a rare ruin in {length}", seconds)
    yield Row("The whole map of the policy for two uncertain coins", page_seconds(two_coins(100), "policy"))
