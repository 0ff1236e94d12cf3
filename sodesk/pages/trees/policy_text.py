"""A fold in words: its arithmetic, step by step, and the policy that it finds."""

import numpy as np

from sodesk import words
from sodesk.core.graph.graph import Kind
from sodesk.drawing.trees.nodes import DrawnNode, grow
from sodesk.scenario.trees.compile import RULES, CompiledTree

_MOST_TERMS = 8


def folding_order(root: DrawnNode) -> list[DrawnNode]:
    """Each drawn node after its children, from the top."""
    order, stack = [], [root]
    while stack:
        order.append(spot := stack.pop())
        stack += spot.children
    return [spot for spot in reversed(order) if spot.children]


def _term(value: float) -> str:
    return f"({words.number(value)})" if value < 0 else words.number(value)


def ends_text(tree: CompiledTree) -> str:
    worth = (
        "the utility of the position that its path reaches"
        if tree.layout.utility
        else "the sum of the values along its path"
    )
    return f"Begin at the ends. Each is worth {worth}."


def arithmetic(spot: DrawnNode, tree: CompiledTree) -> str:
    sense, chance = RULES[tree.model.rule]
    shown, more = spot.children[:_MOST_TERMS], len(spot.children) > _MOST_TERMS
    result, where = words.number(spot.value), f"At {spot.route}"
    if np.isnan(spot.value):
        return f"{where} there is nothing to fold, since this path cannot happen."
    if spot.kind != Kind.DECIDE and chance == Kind.AVERAGE:
        terms = [
            *(
                f"{p:.4g} × {_term(child.value)}"
                for child, p in zip(shown, np.asarray(shown[0].probabilities), strict=False)
                if child.possible or not spot.possible
            ),
            *["…"] * more,
        ]
        return f"{where}, average over chance: {' + '.join(terms)} = {result}."
    values = [each.value for each in (*shown, spot)]
    plain = [*map(words.number, values)]
    *texts, result = plain if len(set(plain)) == len(set(values)) else words.numbers(values)
    listed = ", ".join([*texts, *["…"] * more])
    if spot.kind != Kind.DECIDE:
        pick = "max" if (chance == Kind.BEST) == (sense > 0) else "min"
        return f"{where}, chance does its {'best' if chance == Kind.BEST else 'worst'}: {pick}({listed}) = {result}."
    chosen = words.listed((words.named(child.label) for child in spot.children if child.best), "or")
    if spot.information_set is not None:
        graph, merit = tree.problem.graph, tree.problem.merit
        pooled = ", ".join(
            f"{child.label} {words.number(sense * each)}"
            for child, each in zip(shown, merit[graph.edges(spot.state)], strict=False)
        )
        return f"{where}, the linked decisions look alike. Weighted by their chances, what is still to come is {pooled}. So choose {chosen}: {result} here."
    return f"{where}, choose {chosen}: {'max' if sense > 0 else 'min'}({listed}) = {result}."


def policy_lines(sprout: object, most: int = 200) -> list[tuple[int, str]]:
    """What to do, and when, each with its depth. Of choices that tie, the first is followed further."""

    def is_taken(spot: DrawnNode) -> bool:
        siblings = spot.parent.children if spot.parent and spot.parent.kind == Kind.DECIDE else [spot]
        return spot.possible and (
            not spot.parent or spot is next((each for each in siblings if each.best), spot)
        )

    lines = list[tuple[int, str]]()
    stack: list[tuple[DrawnNode, int, tuple[str, ...]]] = [
        (grow(sprout, most=10 * most, wanted=is_taken), 0, ())
    ]
    while stack and len(lines) < most:
        spot, depth, seen = stack.pop()
        if spot.kind == Kind.DECIDE and spot.children:
            best = [child for child in spot.children if child.best]
            when = f"if {' and '.join(seen)}, " if seen else "then " * bool(depth)
            lines.append((depth, when + words.listed((child.label for child in best), "or")))
            stack.append((best[0], depth + 1, ()))
        else:
            stack += [
                (child, depth, (*seen, child.label)) for child in reversed(spot.children) if child.possible
            ]
    return lines


def policy_sentence(lines: list[tuple[int, str]]) -> str:
    """Only the first two levels, where there are deeper ones to confuse with them."""
    texts = [text for depth, text in lines if depth < 2 or len(lines) == 1 + max(depth for depth, _ in lines)]
    return "; ".join(texts[:5]) + "; …" * (len(texts[:5]) < len(lines))


def policy_verdict(tree: CompiledTree, lines: list[tuple[int, str]]) -> str:
    if lines:
        return f"The best policy: {policy_sentence(lines)}."
    problem = tree.problem
    reached = problem.graph.reach(problem.shares(problem.policy)) > 0
    if (problem.graph.kind[reached] == Kind.DECIDE).any():
        return (
            "The first decisions come after too many draws to list. The tree ticks the best branch of each."
        )
    return "There is nothing to decide."
