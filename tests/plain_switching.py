"""Switching by memoised recursion, straight from the rules of the manual. It shares no code with the product."""

import math
from functools import cache


class PlainRun:
    """From a run's table, beliefs that are `known` or have a `prior`, and a utility whose curves are formulas."""

    def __init__(self, run, beliefs, utility):
        self.run = run
        self.options = run["options"]
        self.beliefs = beliefs
        self.utility = utility
        self.cost = run.get("switch_cost", 0)
        self.scores_each = run.get("score") == "each"
        curves = (utility.get(key, utility.get("curve")) for key in ("upper", "lower"))
        self.curves = [eval(f"lambda x: {curve}", vars(math)) for curve in curves]
        trials = run["trials"]
        self.lengths = {int(n): w for n, w in trials.items()} if isinstance(trials, dict) else {trials: 1}
        self.no_counts = tuple((0,) * len(belief["outcomes"]) for belief in beliefs.values())
        self.stops = [self._stop(t) for t in range(max(self.lengths) + 1)]
        self.arriving = cache(self._arriving)
        self.option_values = cache(self._option_values)

    def _stop(self, t):
        planned = self.lengths.get(t, 0) / sum(w for n, w in self.lengths.items() if n >= t)
        return 1 - (1 - planned) * (self.run.get("goes_on", 1) if t else 1)

    def fallen_at(self, x, fallen):
        if x <= self.utility.get("fall_at", -math.inf):
            return True
        return fallen and "fall_at" in self.utility and x < self.utility.get("recover_at", math.inf)

    def is_over(self, x, fallen):
        return (fallen and self.utility.get("halts", False)) or x >= self.run.get("quit_at", math.inf)

    def moved(self, x, value):
        if self.utility.get("follows") == "last":
            return value
        return x * value if self.run.get("steps") == "multiply" else x + value

    def _arriving(self, t, x, fallen, counts, last, stopped):
        stop = 1 if stopped or self.is_over(x, fallen) else self.stops[t]
        share = (t > 0) if self.scores_each else stop
        value = share * self.curves[fallen](x) if share else 0
        if stop < 1:
            values = self.option_values(t, x, fallen, counts)
            value += (1 - stop) * max(q - self.cost * (last not in (None, i)) for i, q in enumerate(values))
        return value

    def _option_values(self, t, x, fallen, counts):
        values = []
        for index, option in enumerate(self.options):
            belief = self.beliefs[option["belief"]]
            b = list(self.beliefs).index(option["belief"])
            weights = belief.get("known") or [w + n for w, n in zip(belief["prior"], counts[b], strict=True)]
            total = option.get("reward", 0)
            for i, weight in enumerate(weights):
                seen = counts
                if "prior" in belief:
                    own = (*counts[b][:i], counts[b][i] + 1, *counts[b][i + 1 :])
                    seen = (*counts[:b], own, *counts[b + 1 :])
                y = self.moved(x, option["values"][i])
                stopped = belief["outcomes"][i] in option.get("stop_on", ())
                after = self.arriving(t + 1, y, self.fallen_at(y, fallen), seen, index, stopped)
                total += weight / sum(weights) * after
            values.append(total)
        return values

    @property
    def start(self):
        x = self.run.get("start", 0)
        return x, self.fallen_at(x, self.run.get("starts_on") == "lower")

    def value(self):
        return self.arriving(0, *self.start, self.no_counts, None, False)
