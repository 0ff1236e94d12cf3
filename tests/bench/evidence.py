"""The pages on evidence as they follow an observation, and a long record whose probabilities may change."""

import tempfile
from pathlib import Path

import numpy as np

import sodesk
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.change import ChangeFilter
from sodesk.core.beliefs.components import Dirichlet
from sodesk.core.beliefs.record import Record
from tests.bench import FRAME, Row, command, frame, median_time
from tests.reference_change import plain_filter, simulate

LONG = 10_000
PAGES = [
    ("Is it fair?", "fair", None, {}),
    ("Prior and data", "priors", None, {}),
    ("How many more, for a width", "how-many", None, {}),
    ("How many more, for evidence", "how-many", None, {"aim": "evidence", "factor": 10**4}),
    ("Estimate, with `change`", "estimate", 0.02, {}),
    ("Over time, with `change`", "timeline", 0.02, {}),
]


def _saved(folder, size, entries, change):
    outcomes = [str(face + 1) for face in range(size)]
    belief = {
        "outcomes": outcomes,
        "observations": np.random.default_rng(0).choice(outcomes, entries).tolist(),
    }
    path = Path(folder) / f"{size} {entries} {change}.toml"
    sodesk.from_dict({"format": 1, "beliefs": {"it": belief | ({"change": change} if change else {})}}).save(
        path
    )
    return path


def _observation(user, path, page, settings):
    user.open(path)
    user.select("it")
    user.document.adjust(page=page, **settings)
    user.settle()
    buttons = user.workspace.observe.buttons
    size = len(user.document.scenario.beliefs["it"].outcomes)
    return frame(user, lambda repeat: buttons[repeat % size].click())


def _filter_row(size, thing, chance):
    outcomes, _, _ = simulate(np.random.default_rng(0), LONG, chance / 10, size)
    prior = Belief.of([Dirichlet(np.ones(size))], size)

    def mean(_):
        return ChangeFilter(
            prior, Record(np.arange(LONG), outcomes, np.ones(LONG), size), chance
        ).now.belief.mean

    exact = plain_filter(outcomes, size, chance)
    error = np.abs(mean(0) - exact.shares @ (exact.weights / exact.weights.sum(axis=1)[:, None])).max()
    return Row(
        f"Today's belief from 10,000 entries with `change` = {chance}: {thing}",
        median_time(mean, 3),
        0.1,
        "the recursion in NumPy, dropping stretches below 1e-8",
        median_time(lambda _: plain_filter(outcomes, size, chance, 1e-8), 3),
        2,
        f"mean off by {error:.0e}",
    )


def _over_time(entries):
    outcomes = list("123456")
    observations = np.random.default_rng(entries).choice(outcomes, entries).tolist()
    belief = {"outcomes": outcomes, "observations": observations, "change": 0.01}
    scenario = sodesk.from_dict({"format": 1, "beliefs": {"it": belief}})
    sodesk.evaluate(scenario).page("beliefs.it", "timeline").prepare()


def rows(user):
    with tempfile.TemporaryDirectory() as folder:
        for size, thing, chance in ((2, "a coin", 0.001), (6, "a die", 0.01)):
            for title, page, change, settings in PAGES:
                seconds = _observation(user, _saved(folder, size, 100, change), page, settings)
                yield Row(f"{title} follows an observation: {thing}", seconds, FRAME)
            yield _filter_row(size, thing, chance)
        seconds = median_time(lambda repeat: _over_time(LONG - repeat), 3)
        yield Row(
            "Over time for that die, from nothing, with the chance of a change at each point", seconds, 0.1
        )
        process = command("eval", str(_saved(folder, 6, LONG, 0.01)), "--json")
        assert process.megabytes < 500
        yield Row(
            "`sodesk eval --json` of that die, cold", process.seconds, note=f"{process.megabytes:.0f} MB"
        )
