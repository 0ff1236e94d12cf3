"""Small problems whose figures of information have closed forms."""

from sodesk.scenario.trees.compile import compile_tree
from tests.reference import scenario_of


def _branches(ends):
    """An end is a value, the name of a node, or both."""
    for index, end in enumerate(ends):
        branch = {"label": f"o{index}"}
        for part in end if isinstance(end, tuple) else [end]:
            branch["to" if isinstance(part, str) else "value"] = part
        yield branch


def decision(*ends):
    return {"decision": list(_branches(ends))}


def draw(belief, *ends):
    return {"belief": belief, "chance": list(_branches(ends))}


def fixed(probabilities, *ends):
    return {"chance": [{**branch, "p": p} for branch, p in zip(_branches(ends), probabilities, strict=True)]}


def problem_of(priors, **nodes):
    """From each belief's Dirichlet weights, and nodes of which one is `root`."""
    beliefs = {
        name: {"outcomes": [f"o{index}" for index in range(len(prior))], "prior": list(prior)}
        for name, prior in priors.items()
    }
    return compile_tree(
        scenario_of(beliefs=beliefs, trees={"t": {"root": "root", "nodes": nodes}}), "t"
    ).problem


def bet(prior, values, sure):
    """One draw of the belief "b", or a sure value."""
    return problem_of({"b": prior}, root=decision("bet", sure), bet=draw("b", *values))
