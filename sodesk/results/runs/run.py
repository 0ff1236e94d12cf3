"""What if I must live with this choice?"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from sodesk import words
from sodesk.core.numbers import Estimate, Floats, TooBigError, is_best, rounding_error
from sodesk.core.runs.information import worth_of_knowing
from sodesk.core.runs.law import RunDistribution
from sodesk.core.runs.option import Option
from sodesk.pages.precision import as_sentence, flat_notice
from sodesk.results.figures import Figures, NoFigure, once
from sodesk.scenario.cache import by_identity
from sodesk.scenario.models import Scenario
from sodesk.scenario.runs.compile import CompiledRun, compile_run


class Ending:
    """Where one option leads, under one reading of its belief."""

    def __init__(self, option: Option, law: RunDistribution) -> None:
        self.option = option
        self.law = law
        self.mean = law.mean
        self.sd = law.sd
        self.utility = option.expected_utility(law)
        cells = law.cells
        rules = option.rules
        may_quit = rules.quit is not None or any(rules.stops)
        self.p_lower = _chance(law.average(cells.fallen * 1.0, rules.cliff.fall is not None))
        self.p_quit = _chance(law.average(cells.quit * 1.0, may_quit))
        self.trials_played = law.average(cells.trials * 1.0, rules.trials * (may_quit or rules.cliff.halts))

    @once
    def rounding(self) -> float:
        """A bound on the rounding in the utility."""
        return self.option.rounding(self.law)

    @once
    def equivalent(self) -> float | None:
        """The certain final position that is worth as much, if there is just one."""
        return self._equivalent_of(self.utility.value)

    def _equivalent_of(self, utility: float) -> float | None:
        ends = self.law.position
        return self.option.utility.equivalent(utility, self.option.rules.standing, ends.min(), ends.max())

    def equivalent_text(self) -> str:
        """With the error that a sampled utility leaves in it."""
        value = self.equivalent
        if value is None or not self.utility.error:
            return "–" if value is None else words.number(value)
        low, high = (self._equivalent_of(self.utility.value + side * self.utility.error) for side in (-1, 1))
        if low is None or high is None:
            return "–"
        return words.figure(Estimate(value, max(abs(low - value), abs(high - value)), True))

    def figures(self) -> Figures:
        return {
            key: getattr(self, key) for key in ("mean", "sd", "utility", "p_lower", "p_quit", "trials_played")
        }


def _chance(estimate: Estimate) -> Estimate:
    return replace(estimate, value=min(estimate.value, 1.0))


def _best(endings: list[Ending]) -> list[int]:
    """The options that may have the highest utility, within rounding and the errors of sampling."""
    utilities = np.array([ending.utility.value for ending in endings])
    errors = np.array([ending.utility.error + ending.rounding for ending in endings])
    return list(np.flatnonzero(is_best(utilities, errors)).tolist())


class RunAnalysis:
    def __init__(self, run: CompiledRun) -> None:
        self.run, self.labels, self.rules = run, run.labels, run.options[0].rules

    @once
    def udp(self) -> list[Ending]:
        """One urn for the whole run."""
        return [Ending(option, self.run.law(i)) for i, option in enumerate(self.run.options)]

    @once
    def ndp(self) -> list[Ending]:
        """A new urn for each trial: the first-order answer."""
        endings = []
        for i, option in enumerate(self.run.options):
            with self.run.naming_faults(i):
                plain = option.first_order()
                endings.append(self.udp[i] if option.belief.is_known else Ending(plain, plain.law()))
        return endings

    @property
    def worths(self) -> Floats:
        return np.array([ending.utility.value for ending in self.udp])

    @once
    def best(self) -> list[int]:
        return _best(self.udp)

    @property
    def is_open(self) -> bool:
        """Whether the best options cannot be told apart within their errors, so that none is the winner."""
        return len(self.best) > 1 and any(self.udp[i].utility.error for i in self.best)

    @property
    def commits(self) -> Estimate:
        """The highest expected utility, with an error that covers every option that may have it."""
        leader = self.udp[int(self.worths.argmax())].utility
        reach = max(ending.utility.value + ending.utility.error for ending in self.udp) - leader.value
        return replace(leader, error=max(leader.error, reach), sampled=leader.sampled or reach > 0)

    def _require_no_vast_part(self) -> None:
        """The figures that are worked out from the capped utility need the cap to take nothing."""
        for i, ending in enumerate(self.udp):
            excess = ending.option.beyond_the_cap.value
            if abs(excess) > ending.rounding and (excess > 0 or i in self.best):
                raise TooBigError("the mean utility rests on values too large to hold")

    @property
    def has_cliff(self) -> bool:
        return any(option.rules.cliff.fall for option in self.run.options)

    @once
    def evpi(self) -> Estimate:
        self._require_no_vast_part()
        return worth_of_knowing(self.run.options, [ending.utility for ending in self.udp], self._stake())

    def _stake(self) -> float:
        """What an error in the EVPI should be small beside: the best utility, or less if a large start inflates that."""
        best = float(self.worths.max())
        upside = max(
            float((ending.option.utilities(ending.law.cells)[:, 0] - best).clip(0) @ ending.law.chance)
            for ending in self.udp
        )
        rounding = self.udp[int(self.worths.argmax())].rounding
        stake = min(abs(best), 10 * upside) if abs(best) > 1e-3 * upside else upside
        return max(stake, 1e6 * rounding) or 1.0

    def switching(self) -> Estimate:
        if len(set(self.run.utility_names)) > 1:
            raise NoFigure("switching needs all the options to have one utility")
        self._require_no_vast_part()
        return Estimate(self.run.switching().value)

    def figures(self, trials: tuple[int, ...]) -> Figures:
        def switching() -> Estimate:
            if not self.run.model.switching:
                raise NoFigure("switching is not asked for")
            return self.switching()

        def of(reading: str, option: int) -> Figures:
            ending: Ending = getattr(self, reading)[option]
            return ending.figures()

        return {
            "options": {
                label: {key: partial(of, key, i) for key in ("udp", "ndp")}
                for i, label in enumerate(self.labels)
            },
            "best": {"udp": lambda: self._names(self.best), "ndp": lambda: self._names(_best(self.ndp))},
            "evpi": lambda: self.evpi,
            "switching": switching,
        }

    def _names(self, options: list[int]) -> list[str]:
        return [self.labels[i] for i in options]

    def _named(self, options: list[int], joiner: str) -> str:
        return words.listed(map(words.named, self._names(options)), joiner)

    @once
    def precision_notice(self) -> str | None:
        """Where the utility is too flat for floating point to tell the likely ends apart."""
        for utility in dict.fromkeys(option.utility for option in self.run.options):
            laws = [ending.law for ending in self.udp if ending.option.utility is utility]
            positions = np.concatenate([law.position[law.typical] for law in laws])
            fallen = np.concatenate([law.cells.fallen[law.typical] for law in laws])
            if notice := flat_notice(utility, positions, fallen):
                return notice
        return None

    def verdict(self) -> str:
        if len(self.best) > 1 and self.precision_notice:
            return f"{self._advice()} {as_sentence(self.precision_notice)}"
        return self._advice()

    def _advice(self) -> str:
        best = self.best
        opening = f"From {words.precise(self.rules.start, 15)}"
        if self.is_open:
            figures = words.listed(words.figure(self.udp[i].utility) for i in best)
            return (
                f"{opening}, {self._named(best, 'and')} cannot be told apart within their errors: {figures}."
            )
        others = [i for i in np.argsort(-self.worths, kind="stable").tolist() if i not in best]
        if not others:
            verb = "tie, each" if len(best) > 1 else "is"
            what = f"{self._named(best, 'and')} {verb} worth {words.figure(self.udp[0].utility)}"
            return f"{opening}, {what}.{self._first_order_alone()}"
        compared = [self.udp[best[0]].utility, self.udp[others[0]].utility]
        texts = words.numbers([utility.value for utility in compared])
        first, second = (
            words.figure(utility) if utility.sampled else text
            for utility, text in zip(compared, texts, strict=True)
        )
        advice = f"take {self._named(best, 'or')}: {first} against {second} for {self._named(others[:1], '')}"
        return f"{opening}, {advice}. {self._first_order()}"

    def _first_order_alone(self) -> str:
        ours, theirs = (words.figure(endings[0].utility) for endings in (self.udp, self.ndp))
        differs = ours != theirs and len(_best([self.udp[0], self.ndp[0]])) == 1
        return f" The first-order answer would say {theirs}." if differs else ""

    def _first_order(self) -> str:
        chosen = _best(self.ndp)
        wrong = [i for i in chosen if i not in self.best]
        if not wrong:
            return "The first-order answer chooses alike."
        worst = min((self.udp[i].utility for i in wrong), key=lambda utility: utility.value)
        cost = words.figure(self.commits + worst * -1)
        if len(wrong) < len(chosen):
            return f"The first-order answer cannot tell them apart, and may lose {cost}."
        return f"The first-order answer would take {self._named(wrong, 'or')}, and lose {'up to ' * (len(wrong) > 1)}{cost}."

    def table(self) -> tuple[list[str], list[list[str]]]:
        """Headings, and a row for each option."""
        columns: dict[str, Callable[[Ending, Ending], str]] = {
            "Utility": lambda udp, _: words.figure(udp.utility),
            "First order": lambda _, ndp: words.figure(ndp.utility),
            "Sure value": lambda udp, _: udp.equivalent_text(),
            "Mean end": lambda udp, _: words.figure(udp.mean),
            "Spread": lambda udp, _: words.figure(udp.sd),
        }
        if self.has_cliff:
            columns["Ends lower"] = lambda udp, _: words.share(udp.p_lower)
        if any(ending.p_quit.value for ending in self.udp):
            columns["Quits"] = lambda udp, _: words.share(udp.p_quit)
        pairs = zip(self.labels, self.udp, self.ndp, strict=True)
        return ["Option", *columns], [
            [label, *(text(udp, ndp) for text in columns.values())] for label, udp, ndp in pairs
        ]

    @once
    def agents(self) -> dict[str, Estimate | str]:
        """What each kind of agent can expect, or why that is not known."""
        commits = self.commits
        found: dict[str, Estimate | str] = {}
        if wrong := [self.udp[i].utility for i in _best(self.ndp) if i not in self.best]:
            found[NAIVE] = min(wrong, key=lambda utility: utility.value)
        found[COMMITS] = commits
        for name, compute in ((SWITCHES, self.switching), (LEARNS, lambda: self.evpi + commits)):
            try:
                found[name] = compute()
            except (NoFigure, TooBigError) as error:
                found[name] = str(error)
        return found

    def agents_verdict(self) -> str:
        agents = self.agents
        commits = self.commits
        switches = agents[SWITCHES]
        sentences = [f"Committing to {self._named(self.best, 'or')} is worth {words.figure(commits)}."]
        if isinstance(switches, Estimate):
            price = switches + commits * -1
            # Backward induction rounds the whole utility once for each trial.
            slack = self.udp[self.best[0]].rounding + rounding_error(abs(commits.value), self.rules.trials)
            price = replace(price, value=price.value if price.value > slack else 0.0)
            sentences.append(
                f"Living with that decision, and not being free to switch, costs {words.figure(price)}."
            )
        else:
            sentences.append(f"{switches[0].upper()}{switches[1:]}.")
        if isinstance(agents[LEARNS], Estimate):
            sentences.append(f"Knowing the real odds first is worth {words.figure(self.evpi)}.")
        return " ".join(sentences)

    def details(self, trials: tuple[int, ...]) -> list[str]:
        headings, rows = self.table()
        lines = [
            f"{row[0]}: {'; '.join(f'{a[0].lower()}{a[1:]} {b}' for a, b in zip(headings[1:], row[1:], strict=True))}"
            for row in rows
        ]
        if self.run.model.switching:
            return [*lines, self.agents_verdict()]
        return (
            [*lines, f"Knowing the real odds first is worth {words.figure(self.evpi)}."]
            if len(rows) > 1
            else lines
        )


NAIVE = "commits on the first-order answer, at worst"
COMMITS, SWITCHES, LEARNS = "must commit", "may switch after each trial", "learns the real odds, then commits"
analysis_of = by_identity(16)(RunAnalysis)


def analyse_run(scenario: Scenario, name: str) -> RunAnalysis:
    return analysis_of(compile_run(scenario, name))
