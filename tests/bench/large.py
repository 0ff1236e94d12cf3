"""Seeded scenarios of ten times an example's size and more, through the command, Python and the window."""

import gc
import tempfile
import time
from pathlib import Path

import numpy as np
import tomli_w

import sodesk
from tests.bench import Row, command, milliseconds
from tests.bench.whole import blocked

rng = np.random.default_rng(5)
_FIRST_STATE = rng.bit_generator.state


def start_again():
    """So that a module has the same scenarios, whichever others ran before it."""
    rng.bit_generator.state = _FIRST_STATE


def beliefs(count, size, rng=rng):
    return {
        f"b{i}": {
            "outcomes": [f"o{j}" for j in range(size)],
            "prior": rng.integers(1, 10, size).tolist(),
            "values": rng.integers(-20, 21, size).tolist(),
        }
        for i in range(count)
    }


def draw(name, belief, to=dict):
    pairs = zip(belief["outcomes"], belief["values"], strict=True)
    return {"belief": name, "chance": [{"label": label, "value": x, **to()} for label, x in pairs]}


def bushy(depth, rng=rng):
    drawn, nodes = beliefs(5, 3, rng), {}

    def grow(left):
        if not left:
            return {}
        nodes[key := f"n{len(nodes)}"], name = None, f"b{rng.integers(5)}"
        options = ({"label": str(i), "value": int(rng.integers(-9, 10)), **grow(left - 1)} for i in range(3))
        nodes[key] = draw(name, drawn[name], lambda: grow(left - 1)) if left % 2 else {"decision": [*options]}
        return {"to": key}

    return {"beliefs": drawn, "trees": {"t": {"root": grow(depth)["to"], "nodes": nodes}}}


def repeated(times):
    drawn, nodes = beliefs(1, 3), {}
    for i in range(times):
        nodes[f"d{i}"] = {"decision": [{"label": "go", "to": f"c{i}"}, {"label": "stop"}]}
        nodes[f"c{i}"] = draw("b0", drawn["b0"], lambda i=i: {"to": f"d{i + 1}"} if i + 1 < times else {})
    return {"beliefs": drawn, "trees": {"t": {"root": "d0", "nodes": nodes}}}


def choice_among(drawn):
    nodes = {name: draw(name, belief) for name, belief in drawn.items()}
    nodes["r"] = {"decision": [{"label": name, "to": name} for name in drawn]}
    return {"beliefs": drawn, "trees": {"t": {"root": "r", "nodes": nodes}}}


def wide(size):
    """Three nodes, and no two payoffs alike."""
    return choice_among(
        {
            name: each | {"values": rng.normal(0, 100, size).tolist()}
            for name, each in beliefs(2, size).items()
        }
    )


def search(count):
    searches = {"s": {"tree": "t", "stop_value": [[0, 0.01], [50, 1]]}}
    return choice_among(beliefs(count, 3)) | {"searches": searches}


def run(trials, size):
    drawn, utility = (
        beliefs(3, size),
        {"upper": "x + 50", "lower": "x - 50", "fall_at": -40, "recover_at": 30},
    )
    own = {"trials": trials, "utility": "u", "options": [{"label": name, "belief": name} for name in drawn]}
    return {"beliefs": drawn, "utilities": {"u": utility}, "runs": {"r": own}}


def plan(count, horizon):
    drawn = beliefs(count, 2)
    goals = [{"label": name, "when": [name], "value": int(rng.integers(5, 30))} for name in drawn]
    actions = {
        name: {"belief": name, "cost": 2, "unless": [name], "outcomes": {"o0": {"add": [name]}}}
        for name in drawn
    }
    return {"beliefs": drawn, "plans": {"p": {"horizon": horizon, "goals": goals, "actions": actions}}}


def rows(user):
    inputs = {
        "A belief of 100 outcomes": {"beliefs": beliefs(1, 100)},
        "A tree of 364 nodes that learns five beliefs": bushy(6),
        "The same, of 3,280 nodes": bushy(8),
        "A tree that draws one belief 50 times": repeated(50),
        "A search of 14 unlike alternatives": search(14),
        "A search of 60": search(60),
        "A run of 1,000 trials, three options": run(1000, 2),
        "A run of 200 trials of six outcomes": run(200, 6),
        "A plan of six uncertain actions, horizon 8": plan(6, 8),
    }
    within_goal = {
        "A three-node tree of 1,000 outcomes": wide(1000),
        "A tree of 300 beliefs": choice_among(beliefs(300, 3)),
        "A search of 2,000": search(2000),
    }
    user.open("bet")
    with tempfile.TemporaryDirectory() as folder:
        for what, sections in (inputs | within_goal).items():
            section, items = [*sections.items()][-1]
            view = {"selected": f"{section}.{next(iter(items))}"}
            (path := Path(folder, "large.toml")).write_text(
                tomli_w.dumps({"format": 1, **sections, "view": view})
            )
            shell, began = command("eval", str(path)), time.perf_counter()
            sodesk.evaluate(sodesk.load(path)).verdicts()
            python = time.perf_counter() - began
            gc.collect()  # or the window would be timed collecting what the script has left
            began = time.perf_counter()
            pause = blocked(user, lambda path=path: user.window.filing.open(str(path)))
            window = time.perf_counter() - began
            note = f"{shell.megabytes:.0f} MB; Python {milliseconds(python)}; window {milliseconds(window)}, longest pause {milliseconds(pause)}"
            yield Row(f"{what}: `sodesk eval`", shell.seconds, 5 if what in within_goal else None, note=note)
            if what in within_goal and section == "trees":
                shell = command("eval", str(path), "--json")
                yield Row("The same with `--json`", shell.seconds, 5, note=f"{shell.megabytes:.0f} MB")
        user.open("bet")
