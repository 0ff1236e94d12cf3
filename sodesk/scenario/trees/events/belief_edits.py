"""The edits between a chance node's fixed probabilities and a belief. Its copies go with it."""

from collections.abc import Sequence
from contextlib import suppress

from sodesk.scenario.beliefs.compile import compile_belief
from sodesk.scenario.edits import Edit, free_name, put
from sodesk.scenario.faults import Fault, quote
from sodesk.scenario.models import Node, Number
from sodesk.scenario.trees.compile import CompiledTree, compile_tree
from sodesk.scenario.trees.copies import branch_order, labels_of, variables_behind
from sodesk.scenario.trees.edits import CHANCE, Place
from sodesk.scenario.trees.events.conditioning import Conditioned, Plain, probability_formulas, simplified
from sodesk.scenario.trees.events.joint import Event, events_of
from sodesk.scenario.trees.names import is_made_up
from sodesk.scenario.trees.nodes import probabilities_of
from sodesk.scenario.variables.formulas import variables_of

_LONGEST_JOINED = 40
"""Characters of a name that is made of several outcomes. Headlines quote it."""


def _without_probabilities(node: Node) -> list[Plain]:
    return [branch.model_dump(exclude_unset=True, exclude={"p"}) for branch in node.branches]


def _drawing_from(place: Place, belief: str, labels: list[str], more: list[str]) -> Edit:
    """The node and its copies name the belief. Its branches take these labels, and it gains branches for `more`."""
    nodes = place.tree.nodes
    changed: dict[str, Plain] = {}
    for key in place.copies:
        branches = _without_probabilities(nodes[key])
        order = branch_order(labels_of(nodes[key]), labels_of(nodes[place.key]))
        for label, index in zip(labels, order, strict=True):
            branches[index]["label"] = label
        shell = nodes[key].model_dump(exclude_unset=True, exclude_none=True, exclude={"event"})
        changed[key] = {**shell, "belief": belief, CHANCE: [*branches, *({"label": each} for each in more)]}
    return place.replace_nodes(changed)


def _fix_at_the_mean(place: Place, node: Node) -> list[Edit]:
    """The likeliest outcome takes the rest, so that the rounded probabilities add up to 1."""
    means: dict[str, float] = {}
    if node.belief in place.scenario.beliefs:
        old = compile_belief(place.scenario, node.belief)
        means = dict(zip(old.outcomes, old.belief.mean.tolist(), strict=True))
    likeliest = max(means, key=means.__getitem__, default="")
    branches = _without_probabilities(node)
    for branch, label in zip(branches, labels_of(node), strict=True):
        branch["p"] = float(f"{means[label]:.6g}") if label in means and label != likeliest else "#"
    return [put((*place.node_path, CHANCE), branches), put((*place.node_path, "belief"), None)]


def _as_outcomes(labels: list[str], outcomes: Sequence[str]) -> list[str]:
    """For each label the outcome that it is, whatever its case, or else the next that no label is."""
    spare = [outcome for outcome in outcomes if outcome not in labels]
    matched = {label: label for label in labels if label in outcomes}
    for label in labels:
        same = next((outcome for outcome in spare if outcome.casefold() == label.casefold()), None)
        if label not in matched and same is not None:
            matched[label] = same
            spare.remove(same)
    return [matched[label] if label in matched else spare.pop(0) for label in labels]


def link(place: Place, belief: str | None) -> list[Edit]:
    """The node draws from the belief. With None, it gets fixed probabilities: the mean of its old belief."""
    node = place.node
    assert node
    if belief == node.belief:
        return []
    if belief is None:
        return _fix_at_the_mean(place, node)
    outcomes = place.scenario.beliefs[belief].outcomes
    old = labels_of(node)
    if len(old) > len(outcomes):
        cause = f"{quote(belief)} has {len(outcomes)} outcomes, and this node has {len(old)} branches"
        raise Fault(place.node_path, cause)
    labels = _as_outcomes(old, outcomes)
    missing = [outcome for outcome in outcomes if outcome not in labels]
    return [_drawing_from(place, belief, labels, missing)]


def _posterior_event(place: Place) -> tuple[CompiledTree, Event] | None:
    """The node's event, if the tree gives its probabilities as a test leaves them, and its rule allows a hidden node."""
    with suppress(Fault):
        tree = compile_tree(place.scenario, place.name)
        events = events_of(tree)
        if tree.averages and place.key in events and events.is_posterior(events.at(place.key)):
            return tree, events.at(place.key)
    return None


def _belief_name(node: Node, key: str) -> str:
    """That of the event or the node, unless it was made up: then its first outcomes or, if they are long, the first."""
    name = node.event or key
    if not is_made_up(name):
        return name
    labels = labels_of(node)
    joined = " or ".join(labels[:3])
    return joined if len(joined) <= _LONGEST_JOINED else labels[0]


def make_uncertain(place: Place, trials: Number) -> list[Edit]:
    """A new belief with the event's probabilities as its mean, as sure as so many trials.

    If its nodes differ by what a test showed, the event is turned round: drawn first, with the test given each outcome.
    """
    node = place.node
    path = place.node_path
    assert node
    variables = variables_of(place.scenario)
    if any(variables.unknowns_in(branch.p or 0) for branch in node.branches):
        raise Fault(
            path,
            "its probabilities are uncertain already; type plain numbers first, to make a belief of those",
        )
    probabilities = probabilities_of(node.branches, variables, (*path, CHANCE))
    total = variables.number(trials, path)
    if total <= 0:
        raise Fault(path, "the number of trials must be above 0")
    name = free_name(
        _belief_name(node, place.key), [*place.scenario.beliefs, *place.scenario.amounts, *place.tree.studies]
    )
    posterior = _posterior_event(place)
    if posterior:
        probabilities = posterior[1].prior.tolist()
    if len(probabilities) < 2 or min(probabilities) <= 0:
        raise Fault(path, "a belief needs at least two outcomes, each with a probability above 0")
    if posterior:
        tree, event = posterior
        labels = list(event.labels)
        conditioned = Conditioned(tree, event.nodes, labels, event.tests, compact=False)
        formulas = conditioned.prior
        edit = put(("trees", place.name, "nodes"), _hidden_first(tree, conditioned, labels, name))
    else:
        labels = labels_of(node)
        copies = (place.tree.nodes[key] for key in place.copies)
        model = next((copy for copy in copies if variables_behind(copy, variables)), node)
        formulas = [probability_formulas(model)[index] for index in branch_order(labels_of(model), labels)]
        edit = _drawing_from(place, name, labels, [])
    prior = [simplified(f"{total:.12g} * {formula}", variables) for formula in formulas]
    return [put(("beliefs", name), {"outcomes": labels, "prior": prior}), edit]


def _hidden_first(
    tree: CompiledTree, conditioned: Conditioned, labels: list[str], belief: str
) -> dict[str, Node | Plain]:
    """The tree's nodes, with the event drawn first, unseen. A first decision stays first, and so keeps its options."""
    root = tree.model.nodes[tree.model.root]
    originals = set(conditioned.originals)
    entries = [branch.to for branch in root.branches] if root.decision else [tree.model.root]
    hidden: dict[str, Plain] = {}
    for key in entries:
        if key in originals:
            branches = [conditioned.lead_on({"label": label, "to": key}, i) for i, label in enumerate(labels)]
            hidden[key] = {"hidden": True, "belief": belief, CHANCE: branches}
    versions = dict(conditioned.nodes)
    if root.decision:
        originals.remove(tree.model.root)
        for outcome in range(len(labels)):
            del versions[conditioned.names[tree.model.root, outcome]]
    kept = {key: node for key, node in tree.model.nodes.items() if key not in originals}
    return {**kept, **hidden, **versions}
