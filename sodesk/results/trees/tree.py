"""What should I choose? Is it worth finding out first?"""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from sodesk import words
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.graph.graph import Kind
from sodesk.core.graph.problem import Problem
from sodesk.core.information import linear_forms
from sodesk.core.information import value as information
from sodesk.core.numbers import Estimate, Floats, estimates
from sodesk.drawing.trees.nodes import DrawnNode
from sodesk.pages import precision
from sodesk.pages.trees.flipped import flipped
from sodesk.pages.trees.policy_text import policy_lines, policy_sentence
from sodesk.results.figures import Figures, NoFigure, once
from sodesk.results.information import prices
from sodesk.scenario.cache import by_identity
from sodesk.scenario.models import Scenario
from sodesk.scenario.trees.compile import CompiledTree, compile_tree


@by_identity(1024)
def gain_of(problem: Problem, names: tuple[str, ...], trials: int | None = None) -> Estimate:
    """From so many trials of each of the beliefs, or from their real odds."""
    if trials is None:
        return information.evppi(problem, names).gain
    return information.evsi(problem, names, trials)


def _priced(price: Estimate | None) -> Estimate:
    if price is None:
        raise NoFigure("paying does no harm under this utility, so information has no price")
    return price


class TreeAnalysis:
    def __init__(self, tree: CompiledTree) -> None:
        self.tree, self.labels, self.sense = tree, tree.labels, tree.layout.sense
        self.subjects: dict[str, Sequence[str]] = {
            **{name: [name] for name in tree.beliefs},
            **tree.model.studies,
        }
        """What one could find out about: each belief, and each study."""
        self._gains: dict[tuple[tuple[str, ...], int | None], Estimate] = {}
        self._prices: dict[tuple[tuple[str, ...], int | None], Estimate | None] = {}

    @property
    def value(self) -> float:
        return self.sense * self.tree.problem.value + 0.0

    @property
    def options(self) -> Floats:
        return self.sense * self.tree.problem.options + 0.0

    @property
    def best(self) -> list[str]:
        graph = self.tree.problem.graph
        return [self.labels[i] for i in np.flatnonzero(self.tree.problem.best[graph.edges(graph.root)])]

    @property
    def averaged(self) -> Problem:
        if not self.tree.averages:
            raise NoFigure(
                f"the rule {self.tree.model.rule} ignores probabilities, so information has no value"
            )
        return self.tree.problem

    @property
    def is_uncertain(self) -> bool:
        return self.tree.averages and bool(self.tree.problem.uncertain(self.tree.beliefs))

    @once
    def _revelation(self) -> information.PerfectInformation:
        return information.evppi(self.averaged, self.tree.beliefs, shares=self.tree.decides)

    @property
    def evpi(self) -> Estimate:
        return self._revelation.gain

    @property
    def chance_best(self) -> list[Estimate]:
        if not self.tree.decides:
            raise NoFigure("the root is a chance node, so no branch of it is best")
        return self._revelation.chance_best()

    def gain(self, subject: str, trials: int | None = None) -> Estimate:
        """From so many more trials of a belief or a study (EVSI), or from its real odds (EVPPI)."""
        problem = self.averaged
        names = problem.uncertain(self.subjects[subject])
        if trials is None and names == problem.uncertain(problem.beliefs):
            return self.evpi
        if (names, trials) not in self._gains:
            self._gains[names, trials] = gain_of(problem, names, trials)
        return self._gains[names, trials]

    def clairvoyance(self, belief: str) -> Estimate:
        return information.clairvoyance(self.averaged, belief)

    def price(self, beliefs: Iterable[str], trials: int | None = None) -> Estimate | None:
        """The most to pay for so many trials of each of the beliefs, or for their real odds."""
        problem = self.averaged
        names = problem.uncertain(beliefs)

        def gain(paid: Problem) -> Estimate:
            if paid is problem and trials is None and names == problem.uncertain(problem.beliefs):
                return self.evpi
            return gain_of(paid, names, trials)

        if (names, trials) not in self._prices:
            self._prices[names, trials] = prices.information_price(self.tree, gain)
        return self._prices[names, trials]

    def clairvoyance_price(self, belief: str) -> Estimate | None:
        _ = self.averaged
        return prices.information_price(self.tree, partial(information.clairvoyance, name=belief))

    @once
    def test_prices(self) -> dict[str, Estimate]:
        """By label, the most to pay for each test that the root offers."""
        found = {self.labels[i]: prices.option_price(self.tree, i) for i in prices.offered_tests(self.tree)}
        return {label: price for label, price in found.items() if price is not None}

    @property
    def certainty_equivalent(self) -> Estimate:
        equivalent = prices.certainty_equivalent(self.tree, self.value)
        if equivalent is None:
            raise NoFigure("under this utility no one sure sum is as good, so it has no certainty equivalent")
        return Estimate(equivalent)

    def _equivalents(self, worths: Sequence[float]) -> list[float] | None:
        """The certainty equivalents of some expected utilities, if there is a utility and each has one."""
        if self.tree.layout.utility is None:
            return None
        found = [prices.certainty_equivalent(self.tree, worth) for worth in worths]
        return None if None in found else [each for each in found if each is not None]

    @once
    def curves(self) -> list[Distribution]:
        """By option, the distribution of its real worth under today's policy. Its mean is the value shown."""
        return [
            line.affine(self.sense, 0)
            for line in linear_forms.option_lines(self.averaged, choose_again=False)
        ]

    @once
    def revealed_lines(self) -> list[Distribution]:
        """By option, what a look may show, with later choices made again. A minimiser's are negated."""
        return linear_forms.option_lines(self.averaged, choose_again=True)

    @once
    def revealed_curves(self) -> list[Distribution]:
        return [line.affine(self.sense, 0) for line in self.revealed_lines]

    def curves_at(self, spot: DrawnNode) -> list[Distribution]:
        """Like `curves`, for a decision's branches or else for the spot itself, given all that its path has drawn."""
        problem, seen = self.averaged, dict[str, Floats]()
        if not spot.possible:
            raise NoFigure("this path cannot happen")
        for each in spot.lineage():
            if each.parent and (name := each.parent.belief):
                seen.setdefault(name, np.zeros(problem.beliefs[name].size))[each.outcome] += 1
        graph, edges = problem.graph, problem.graph.edges(spot.state)
        children, rewards = (
            (graph.child[edges], graph.reward[edges])
            if spot.kind == Kind.DECIDE
            else (np.array([spot.state]), np.zeros(1))
        )
        lines = linear_forms.option_lines(
            problem.onward(children, rewards + spot.upstream, seen), choose_again=False
        )
        return [line.affine(self.sense, 0) for line in lines]

    def figures(self, trials: tuple[int, ...]) -> Figures:
        return {
            "value": lambda: Estimate(self.value),
            "options": lambda: dict(zip(self.labels, estimates(self.options), strict=True)),
            "best": lambda: self.best,
            "p_best": lambda: dict(zip(self.labels, self.chance_best, strict=True)),
            "evpi": lambda: self.evpi,
            "evppi": {name: partial(self.gain, name) for name in self.subjects},
            "evsi": {name: {str(n): partial(self.gain, name, n) for n in trials} for name in self.subjects},
            "clairvoyance": {name: partial(self.clairvoyance, name) for name in self.tree.beliefs},
            "certainty_equivalent": lambda: self.certainty_equivalent,
            "price": {
                "evpi": lambda: _priced(self.price(self.tree.beliefs)),
                "clairvoyance": {
                    name: lambda name=name: _priced(self.clairvoyance_price(name))
                    for name in self.tree.beliefs
                },
                "test": lambda: dict(self.test_prices),
            },
        }

    def _shown(self, worths: Sequence[float]) -> tuple[list[str], str]:
        """Some worths as texts, in the units of the values where that can be; and the words that say what they are."""
        layout = self.tree.layout
        equivalents = self._equivalents(worths)
        shown = equivalents or worths
        texts = words.numbers(shown, exact=True) if len(shown) > 1 else [words.number(shown[0])]
        if layout.utility is None:
            return texts, " (lower is better)" if self.sense < 0 and len(worths) > 1 else ""
        if equivalents is None:
            return texts, " in utility"
        unit = "certainty equivalents" if len(worths) > 1 else "certainty equivalent"
        if layout.start and not layout.utility.cliff.follows_last:
            unit += f", on top of the start of {words.number(layout.start)}"
        return texts, f" ({unit})"

    def choice(self) -> str:
        """The verdict's opening, which needs only the fold. It says so if floating point has run out of digits."""
        notice = precision.tree_notice(self.tree.layout)
        return f"{self._choice()} {precision.as_sentence(notice)}" if notice else self._choice()

    def _choice(self) -> str:
        if not self.tree.decides:
            (worth,), unit = self._shown([self.value])
            lines = policy_lines(flipped(self.tree).sprout, 20) if self.tree.layout.hides else []
            policy = f": {policy_sentence(lines)}" if lines else ""
            return f"Chance moves first. The tree is worth {worth}{unit}{policy}."
        best = self.best
        choose = f"Choose {words.listed(map(words.named, best), 'or')}"
        others = [
            i for i in np.argsort(-self.sense * self.options, kind="stable") if self.labels[i] not in best
        ]
        if not others:
            (worth,), unit = self._shown([self.value])
            choose = f"All {len(best)} options tie" if len(best) > 1 else choose
            return f"{choose}: worth {worth}{unit}."
        (first, second), unit = self._shown([self.value, self.options[others[0]]])
        return f"{choose}: {first} against {second} for {words.named(self.labels[others[0]])}{unit}."

    def evpi_text(self) -> str:
        return prices.price_text(self.tree, self.evpi, self.price(self.tree.beliefs))

    def verdict(self) -> str:
        sentences = [self.choice()]
        for label, price in self.test_prices.items():
            if price.value:
                sentences.append(f"Pay at most {words.figure(price)} for {words.named(label)}.")
            else:
                sentences.append(f"Pay nothing for {words.named(label)}.")
        if self.is_uncertain:
            sentences.append(f"Knowing the real odds is worth {self.evpi_text()}.")
        return " ".join(sentences)

    def _option_lines(self) -> list[str]:
        texts = words.numbers(self.options, exact=True)
        if equivalents := self._equivalents(self.options.tolist()):
            texts = [
                f"{sure} for certain ({utility} in utility)"
                for sure, utility in zip(words.numbers(equivalents), texts, strict=True)
            ]
        elif self.tree.layout.utility:
            texts = [f"{text} in utility" for text in texts]
        if self.is_uncertain and self.tree.decides:
            shares = words.percents(self.chance_best)
            texts = [f"{text}, really best {share}" for text, share in zip(texts, shares, strict=True)]
        return [f"{label}: {text}" for label, text in zip(self.labels, texts, strict=True)]

    def _information_line(self, subject: str, trials: tuple[int, ...]) -> str:
        def worth(size: int | None) -> str:
            price = self.price(self.subjects[subject], size)
            return prices.price_text(self.tree, self.gain(subject, size), price)

        parts = [f"its real odds {worth(None)}"]
        parts += [f"{words.counted(size, 'more trial')} {worth(size)}" for size in trials]
        if subject in self.tree.beliefs:
            text = prices.price_text(self.tree, self.clairvoyance(subject), self.clairvoyance_price(subject))
            parts.append(f"its first draw {text}")
        return f"Worth of finding out about {subject}: {'; '.join(parts)}"

    def details(self, trials: tuple[int, ...]) -> list[str]:
        lines = self._option_lines()
        if self.tree.averages:
            lines += [self._information_line(subject, trials) for subject in self.subjects]
        return lines


@by_identity(16)
def analysis_of(tree: CompiledTree) -> TreeAnalysis:
    return TreeAnalysis(tree)


def analyse_tree(scenario: Scenario, name: str) -> TreeAnalysis:
    return analysis_of(compile_tree(scenario, name))
