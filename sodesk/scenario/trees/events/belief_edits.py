"""The edits between a chance node's fixed probabilities and a belief. Its copies go with it."""

from contextlib import suppress

from sodesk.scenario.beliefs.compile import compile_belief
from sodesk.scenario.edits import Edit, free_name, put
from sodesk.scenario.faults import Fault, quote
from sodesk.scenario.models import Node, Number
from sodesk.scenario.trees.compile import CompiledTree, compile_tree
from sodesk.scenario.trees.edits import CHANCE, Place
from sodesk.scenario.trees.events.conditioning import Conditioned, Plain, chance_formulas, simplified
from sodesk.scenario.trees.events.copies import branch_order, labels_of, variables_behind
from sodesk.scenario.trees.events.joint import Event, events_of
from sodesk.scenario.trees.nodes import chances_of
from sodesk.scenario.variables.formulas import variables_of


def _without_chances(node: Node) -> list[Plain]:
    return [branch.model_dump(exclude_unset=True, exclude={"p"}) for branch in node.branches]


def _drawing_from(place: Place, belief: str, labels: list[str], more: list[str]) -> Edit:
    """The node and its copies name the belief. Its branches take these labels, and it gains branches for `more`."""
    nodes = place.tree.nodes
    changed: dict[str, Plain] = {}
    for key in place.copies:
        branches = _without_chances(nodes[key])
        order = branch_order(labels_of(nodes[key]), labels_of(nodes[place.key]))
        for label, index in zip(labels, order, strict=True):
            branches[index]["label"] = label
        shell = nodes[key].model_dump(exclude_unset=True, exclude_none=True, exclude={"event"})
        changed[key] = {**shell, "belief": belief, CHANCE: [*branches, *({"label": each} for each in more)]}
    return place.replace_nodes(changed)


def _fix_at_the_mean(place: Place, node: Node) -> list[Edit]:
    means: dict[str, float] = {}
    if node.belief in place.scenario.beliefs:
        old = compile_belief(place.scenario, node.belief)
        means = dict(zip(old.outcomes, old.belief.mean.tolist(), strict=True))
    likeliest = max(means, key=means.__getitem__, default="")
    branches = _without_chances(node)
    for branch, label in zip(branches, labels_of(node), strict=True):
        branch["p"] = float(f"{means[label]:.6g}") if label in means and label != likeliest else "#"
    return [put((*place.node_path, CHANCE), branches), put((*place.node_path, "belief"), None)]


def link(place: Place, belief: str | None) -> list[Edit]:
    """Branches keep a label that is an outcome, and otherwise take the other outcomes in order. None fixes the mean."""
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
    spare = [outcome for outcome in outcomes if outcome not in old]
    matched: dict[str, str] = {label: label for label in old if label in outcomes}
    for label in old:
        same = next((outcome for outcome in spare if outcome.casefold() == label.casefold()), None)
        if label not in matched and same is not None:
            matched[label] = same
            spare.remove(same)
    labels = [matched[label] if label in matched else spare.pop(0) for label in old]
    return [_drawing_from(place, belief, labels, spare)]


def _posterior_event(place: Place) -> tuple[CompiledTree, Event] | None:
    """The node's event, if the tree gives its probabilities as a test leaves them, and its rule allows a hidden node."""
    with suppress(Fault):
        tree = compile_tree(place.scenario, place.name)
        events = events_of(tree)
        if tree.averages and place.key in events and events.is_posterior(events.at(place.key)):
            return tree, events.at(place.key)
    return None


def make_uncertain(place: Place, trials: Number) -> list[Edit]:
    """A new belief with the event's probabilities as its mean, as sure as so many trials.

    If its nodes differ by what a test showed, the event is turned round: drawn first, with the test given each outcome.
    """
    node = place.node
    path = place.node_path
    assert node
    variables = variables_of(place.scenario.variables)
    chances = chances_of(node.branches, variables, (*path, CHANCE))
    total = variables.number(trials, path)
    if total <= 0:
        raise Fault(path, "the number of trials must be above 0")
    name = free_name(node.event or place.key, [*place.scenario.beliefs, *place.tree.studies])
    posterior = _posterior_event(place)
    if posterior:
        chances = posterior[1].prior.tolist()
    if len(chances) < 2 or min(chances) <= 0:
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
        formulas = [chance_formulas(model)[index] for index in branch_order(labels_of(model), labels)]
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
