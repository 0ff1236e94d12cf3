"""The best policy in words."""

from typing import NamedTuple

from sodesk import words
from sodesk.core.graph.graph import Kind
from sodesk.drawing.trees.nodes import DrawnNode, TreeSource, grow

_STEPS_IN_A_SENTENCE = 5


class PolicyLine(NamedTuple):
    depth: int
    """The decisions that come before it."""
    text: str


class _Pending(NamedTuple):
    node: DrawnNode
    depth: int
    seen: tuple[str, ...]
    """The outcomes since the last decision."""


def _is_taken(node: DrawnNode) -> bool:
    if not node.possible:
        return False
    if node.parent is None or node.parent.kind != Kind.DECIDE:
        return True
    return node is next((each for each in node.parent.children if each.best), node)


def _as_condition(label: str) -> str:
    """The result of an added test, such as "says high", lacks its subject."""
    return f"it {label}" if label.startswith("says ") else label


def policy_lines(source: TreeSource, most: int = 200) -> list[PolicyLine]:
    """What to do, and when. Of choices that tie, the first is followed further."""
    lines: list[PolicyLine] = []
    stack = [_Pending(grow(source, most=10 * most, wanted=_is_taken), 0, ())]
    while stack and len(lines) < most:
        node, depth, seen = stack.pop()
        if node.kind == Kind.DECIDE and node.children:
            best = [child for child in node.children if child.best]
            text = words.listed((child.label for child in best), "or")
            if seen:
                text = f"if {' and '.join(map(_as_condition, seen))}, {text}"
            elif depth:
                text = f"then {text}"
            lines.append(PolicyLine(depth, text))
            stack.append(_Pending(best[0], depth + 1, ()))
        else:
            possible = (child for child in reversed(node.children) if child.possible)
            stack += [_Pending(child, depth, (*seen, child.label)) for child in possible]
    return lines


def policy_sentence(lines: list[PolicyLine]) -> str:
    """Only the first two levels, unless the steps simply follow each other: deeper ones could be confused with them."""
    is_sequence = len(lines) == 1 + max(line.depth for line in lines)
    texts = [line.text for line in lines if line.depth < 2 or is_sequence][:_STEPS_IN_A_SENTENCE]
    if len(texts) < len(lines):
        texts.append("…")
    return "; ".join(texts)
