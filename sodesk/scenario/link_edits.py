"""The edits between a chance node's fixed probabilities and a belief."""

from sodesk.scenario.beliefs import compile_belief
from sodesk.scenario.edits import Edit, free_name, put
from sodesk.scenario.expressions import names_used, variables_of
from sodesk.scenario.faults import Fault, quote
from sodesk.scenario.models import Number
from sodesk.scenario.nodes import chances_of, is_rest
from sodesk.scenario.tree_edits import CHANCE, Place


def link(place: Place, belief: str | None) -> list[Edit]:
    """Branches keep a label that is an outcome, and otherwise take the other outcomes in order. None fixes the mean."""
    node, path = place.node, place.node_path
    assert node
    if belief == node.belief:
        return []
    branches = [branch.model_dump(exclude_unset=True, exclude={"p"}) for branch in node.branches]
    if belief is None:
        old = compile_belief(place.scenario, node.belief) if node.belief in place.scenario.beliefs else None
        means = dict(zip(old.outcomes, old.belief.mean.tolist(), strict=True)) if old else {}
        likeliest = max(means, key=means.__getitem__, default="")
        for branch, model in zip(branches, node.branches, strict=True):
            branch["p"] = (
                float(f"{means[model.label]:.6g}")
                if model.label in means and model.label != likeliest
                else "#"
            )
    else:
        outcomes = place.scenario.beliefs[belief].outcomes
        if len(branches) > len(outcomes):
            raise Fault(
                path,
                f"{quote(belief)} has {len(outcomes)} outcomes, and this node has {len(branches)} branches",
            )
        spare = [outcome for outcome in outcomes if all(branch.label != outcome for branch in node.branches)]
        for branch in branches:
            branch["label"] = branch["label"] if branch.get("label") in outcomes else spare.pop(0)
        branches += [{"label": outcome} for outcome in spare]
    return [put((*path, CHANCE), branches), put((*path, "belief"), belief)]


def make_uncertain(place: Place, trials: Number) -> list[Edit]:
    """A new belief with the node's probabilities as its mean, as sure as so many trials. Formulas stay formulas."""
    node, path, variables = place.node, place.node_path, variables_of(place.scenario.variables)
    assert node
    chances, total = chances_of(node.branches, variables, (*path, CHANCE)), variables.number(trials, path)
    if total <= 0:
        raise Fault(path, "the number of trials must be above 0")
    if len(chances) < 2 or min(chances) <= 0:
        raise Fault(path, "a belief needs at least two outcomes, each with a probability above 0")
    given = [f"({branch.p})" for branch in node.branches if not is_rest(branch.p)]
    rest = f"(1 - {' - '.join(given)}) / {len(chances) - len(given)}".removesuffix(" / 1")
    weights: list[Number] = [float(f"{total * p:.12g}") for p in chances]
    if any(map(names_used, given)):
        weights = [
            f"{total:.12g} * {rest if is_rest(branch.p) else f'({branch.p})'}" for branch in node.branches
        ]
    name = free_name(str(path[-1]), [*place.scenario.beliefs, *place.tree.studies])
    return [
        put(("beliefs", name), {"outcomes": [branch.label for branch in node.branches], "prior": weights}),
        *(put((*path, CHANCE, i, "p"), None) for i in range(len(chances))),
        put((*path, "belief"), name),
    ]
