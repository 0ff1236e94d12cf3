"""Large trees: refolding, panning, sweeping and loading.

To time SilverDecisions too, set SILVERDECISIONS to a command that takes one of its files and prints milliseconds.
"""

import itertools
import json
import math
import os
import shlex
import subprocess
import tempfile
import tomllib
from pathlib import Path

from sodesk.files import scenarios
from sodesk.results.trees import sensitivity
from sodesk.results.trees.sweep import Sweep
from sodesk.results.trees.tree import analyse_tree
from sodesk.scenario.edits import apply, put
from tests.bench import FRAME, Row, drag, frame, median_time, python


def balanced(depth, numbers, formulas=("",)):
    """Three ways at each node, in SilverDecisions' form."""
    edges = [
        {
            "name": f"b{j}",
            "payoff": [f"{(n := next(numbers)) * 7 % 19}{formulas[n % len(formulas)]}", 0],
            "probability": p,
            "childNode": balanced(depth - 1, numbers, formulas),
        }
        for j, p in enumerate(("0.2", "p" if formulas[0] else "0.3", "#") if depth else ())
    ]
    return {"type": "terminal" if not depth else "chance" if depth % 2 else "decision", "childEdges": edges}


def as_tuples(node):
    """A list of (probability, payoff, child), where a decision's probabilities are None."""
    chances = (0.2, 0.3, 0.5) if node["type"] == "chance" else [None] * 3
    edges = zip(chances, node["childEdges"], strict=False)
    return [(p, float(edge["payoff"][0]), as_tuples(edge["childNode"])) for p, edge in edges]


def refold(edges):
    if edges[0][0] is None:
        return max([payoff + refold(child) if child else payoff for _, payoff, child in edges])
    return sum([p * (payoff + refold(child) if child else payoff) for p, payoff, child in edges])


def chain(size):
    lines = ['format = 1\n[trees.t]\nroot = "n0"\n[trees.t.nodes]']
    for i in range(size):
        to, p = f', to = "n{i + 1}"' * (i + 1 < size), ', p = "#"' * (i % 2)
        lines.append(
            f'n{i} = {{ {"chance" if p else "decision"} = [{{ label = "on", value = {i % 7}{p}{to} }}, {{ label = "off", value = 2{p} }}] }}'
        )
    return "\n".join(lines)


LOAD = """
import sys, time, sodesk.api
start = time.perf_counter()
sodesk.evaluate(sodesk.load(sys.argv[1])).get("trees", "t", "value")
print(time.perf_counter() - start)
"""


def rows(user):
    folder = Path(tempfile.mkdtemp())
    (big := folder / "big.json").write_text(
        json.dumps({"data": {"trees": [balanced(8, itertools.count())], "code": ""}})
    )
    scenario, path = scenarios.read(big).scenario, ("trees", "1", "nodes", "chance 900", "chance", 0, "value")
    ours = median_time(lambda repeat: analyse_tree(apply(scenario, [put(path, repeat)]), "1").value)
    if peer := os.environ.get("SILVERDECISIONS"):
        theirs = (
            float(subprocess.run([*shlex.split(peer), big], capture_output=True, check=True).stdout) / 1000
        )
        yield Row("Edit and refold 9,841 nodes", ours, None, "SilverDecisions' engine", theirs, 10)
    plain = as_tuples(balanced(8, itertools.count()))
    assert math.isclose(refold(plain), analyse_tree(scenario, "1").value)
    theirs = median_time(lambda _: refold(plain))
    yield Row("Edit and refold 9,841 nodes", ours, None, "a Python recursion over plain numbers", theirs, 2)
    tree = user.open(big).page.tree
    yield Row(
        "The same edit, in the window",
        frame(user, lambda repeat: user.document.edit("", [put(path, repeat)])),
    )
    tree.commands["unfold all"].trigger()
    tree.go([1] * 7)
    yield Row("Pan them, all unfolded", drag(user, tree, None, (0, 9)), FRAME)
    user.document.adjust(zoom=0.02)
    yield Row("Pan them, zoomed far out", drag(user, tree, None, (0, 9)), FRAME)

    small = balanced(4, itertools.count(), (" * a", "", " - b"))
    (big := folder / "small.json").write_text(
        json.dumps({"trees": [small], "code": "p = 0.3; a = 2; b = a * p"})
    )
    scenario = scenarios.read(big).scenario

    def sweep(repeat):
        made = Sweep(scenario, "1")
        return sensitivity.two_way(made, {made.inputs[0]: (0, 0.8), made.inputs[1]: (-repeat, 9)})

    yield Row("A 100×100 sweep of 121 nodes", median_time(sweep), 0.02)

    (long := folder / "chain.toml").write_text(text := chain(100_000))
    _, megabytes, seconds = python(LOAD, long)
    yield Row(
        "Load and fold a chain of 100,000 nodes",
        float(seconds),
        None,
        "tomllib alone",
        median_time(lambda _: tomllib.loads(text), 1),
        1 / 3,
        f"{megabytes:.0f} MB",
    )
