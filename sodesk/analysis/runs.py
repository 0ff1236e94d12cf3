"""What if I must live with this choice?"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from sodesk.analysis import words
from sodesk.analysis.figures import Figures, NoFigure, once
from sodesk.core.numbers import Estimate, Floats, TooBigError, is_best
from sodesk.core.runs.option import Law, Option, worth_of_knowing
from sodesk.scenario.cache import by_identity
from sodesk.scenario.models import Scenario
from sodesk.scenario.runs import CompiledRun, compile_run


class Ending:
    """Where one option leads, under one reading of its belief."""

    def __init__(self, option: Option, law: Law) -> None:
        self.option, self.law, cells = option, law, law.cells
        self.mean, self.sd = law.average(law.position), law.sd
        self.utility = law.average(option.utilities(cells)[:, 0])
        rules = option.rules
        may_quit = rules.quit is not None or any(rules.stops)
        self.p_lower = _chance(law.average(cells.fallen * 1.0, rules.cliff.fall is not None))
        self.p_quit = _chance(law.average(cells.quit * 1.0, may_quit))
        self.trials_played = law.average(cells.trials * 1.0, rules.trials * (may_quit or rules.cliff.halts))

    @once
    def equivalent(self) -> float | None:
        """The certain final position that is worth as much, if there is just one."""
        ends = self.law.position
        return self.option.utility.equivalent(
            self.utility.value, self.option.rules.standing, ends.min(), ends.max()
        )

    def figures(self) -> Figures:
        return {
            key: getattr(self, key) for key in ("mean", "sd", "utility", "p_lower", "p_quit", "trials_played")
        }


def _chance(estimate: Estimate) -> Estimate:
    return replace(estimate, value=min(estimate.value, 1.0))


def _best(endings: list[Ending]) -> list[int]:
    return list(np.flatnonzero(is_best(np.array([ending.utility.value for ending in endings]))).tolist())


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

    @property
    def best(self) -> list[int]:
        return _best(self.udp)

    @property
    def has_cliff(self) -> bool:
        return any(option.rules.cliff.fall for option in self.run.options)

    @once
    def evpi(self) -> Estimate:
        return worth_of_knowing(
            self.run.options, self.best[0], abs(float(self.worths.max())) or self.udp[0].sd.value or 1
        )

    def switching(self) -> Estimate:
        if len(set(self.run.utility_names)) > 1:
            raise NoFigure("switching needs all the options to have one utility")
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

    def verdict(self) -> str:
        best, worths = self.best, self.worths
        opening = f"From {self.rules.start:g}"
        others = [i for i in np.argsort(-worths, kind="stable").tolist() if i not in best]
        if not others:
            what = f"{self._named(best, 'and')} {'tie, each' if len(best) > 1 else 'is'} worth {words.figure(self.udp[0].utility)}"
            return f"{opening}, {what}.{self._first_order_alone()}"
        texts = words.numbers(worths[[best[0], others[0]]])
        first, second = (
            words.figure(u) if (u := self.udp[i].utility).sampled else text
            for i, text in zip((best[0], others[0]), texts, strict=True)
        )
        lead = self.udp[best[0]].utility + self.udp[others[0]].utility * -1
        remark = "That is too close to call." if lead.value < lead.error else self._first_order()
        return f"{opening}, take {self._named(best, 'or')}: {first} against {second} for {self._named(others[:1], '')}. {remark}"

    def _first_order_alone(self) -> str:
        ours, theirs = (words.figure(endings[0].utility) for endings in (self.udp, self.ndp))
        return f" The first-order answer would say {theirs}." if ours != theirs else ""

    def _first_order(self) -> str:
        chosen = _best(self.ndp)
        wrong = [i for i in chosen if i not in self.best]
        if not wrong:
            return "The first-order answer chooses alike."
        cost = words.number(float(self.worths.max() - self.worths[wrong].min()))
        if len(wrong) < len(chosen):
            return f"The first-order answer cannot tell them apart, and may lose {cost}."
        return f"The first-order answer would take {self._named(wrong, 'or')}, and lose {'up to ' * (len(wrong) > 1)}{cost}."

    def table(self) -> tuple[list[str], list[list[str]]]:
        """Headings, and a row for each option."""
        columns: dict[str, Callable[[Ending, Ending], str]] = {
            "Utility": lambda udp, _: words.figure(udp.utility),
            "First order": lambda _, ndp: words.figure(ndp.utility),
            "Sure value": lambda udp, _: "–" if udp.equivalent is None else words.number(udp.equivalent),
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
        commits = self.udp[self.best[0]].utility
        naive = min((self.udp[i].utility for i in _best(self.ndp)), key=lambda utility: utility.value)
        found: dict[str, Estimate | str] = {NAIVE: naive} if naive.value < commits.value else {}
        found[COMMITS] = commits
        for name, compute in ((SWITCHES, self.switching), (LEARNS, lambda: self.evpi + commits)):
            try:
                found[name] = compute()
            except (NoFigure, TooBigError) as error:
                found[name] = str(error)
        return found

    def agents_verdict(self) -> str:
        agents = self.agents
        commits, switches = self.udp[self.best[0]].utility, agents[SWITCHES]
        sentences = [f"Committing to {self._named(self.best[:1], '')} is worth {words.figure(commits)}."]
        if isinstance(switches, Estimate):
            price = switches + commits * -1
            price = replace(price, value=price.value if price.value > 1e-9 * abs(commits.value) else 0.0)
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
