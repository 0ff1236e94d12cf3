"""What has been done and seen in a plan with a hidden start, taken as evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sodesk.core.beliefs.belief import Belief
from sodesk.core.numbers import Floats
from sodesk.core.plans.domain import Action, Effect
from sodesk.core.plans.hidden.knowledge import Knowledge, Observer, Report, Sight
from sodesk.core.plans.hidden.policy import Position
from sodesk.scenario import models
from sodesk.scenario.faults import Fault, Path, quote, unknown
from sodesk.scenario.plans.world import Done, World, label_of


@dataclass(frozen=True, eq=False)
class Course:
    world: World
    observer: Observer
    history: list[Done]
    """Their effects and situations are unknown, so they have only their names."""
    knowledge: list[Knowledge]
    """Before any action, and after each."""

    @classmethod
    def of(cls, world: World, beliefs: Mapping[str, Belief], model: models.Plan, path: Path) -> "Course":
        """Raises Fault at the first step or report that could not have happened."""
        observer = Observer(world.domain, beliefs)
        course = cls(world, observer, [], [observer.at_start(world.start, world.hidden)])
        course._heed(model, path, "seen" if model.seen else "absent")
        world.check_length(model.history, (*path, "history"))
        for i, step in enumerate(model.history):
            course._take(step, (*path, "history", i))
        return course

    def _take(self, step: models.Step, path: Path) -> None:
        step.check_keys(path)
        action = self.action_named(step.action, path)
        label = label_of(action, step.outcome, path)
        sights = {sight.label: sight for sight in self.observer.sights(self.now, action)}
        if label not in sights:
            cause = f"{quote(action.name)} cannot have ended in {quote(label)}: no hidden start that was still possible allows it"
            raise Fault(path, cause)
        self.history.append(Done(action, Effect(label, 0, 0, 0), 0))
        self.knowledge.append(sights[label].knowledge)
        self._heed(step, path)

    def _heed(self, model: models.Plan | models.Step, path: Path, *key: str) -> None:
        """Keep the possibilities that fit its reports."""
        for name in (*model.seen, *model.absent):
            bit = self._bits([name], (*path, *key))
            report = Report(bit if name in model.seen else 0, bit if name in model.absent else 0)
            self.knowledge[-1] = self.observer.told(self.now, report)
            if not self.now.possibilities:
                was = "true" if report.seen else "false"
                raise Fault(
                    (*path, *key), f"{quote(name)} cannot have been {was}, given all that was seen before"
                )

    def _bits(self, names: Sequence[str], path: Path) -> int:
        for name in names:
            if name not in self.world.facts:
                raise Fault(path, unknown("fact", name, self.world.facts))
        return sum(self.world.facts[name] for name in set(names))

    @property
    def now(self) -> Knowledge:
        """Before any action that is under way."""
        return self.knowledge[-1]

    def action_named(self, name: str, path: Path) -> Action:
        """Raises Fault unless it can be taken now."""
        return self.world.action_at([each.situation for each in self.now.possibilities], name, path)

    def position(self, horizon: int, started: models.Started | None = None, path: Path = ()) -> Position:
        position = Position(self.now, horizon - len(self.history))
        if started is None:
            return position
        report = Report(self._bits(started.seen, path), self._bits(started.absent, path))
        return position._replace(started=self.action_named(started.action, path), report=report)

    def sights(self, started: models.Started, path: Path = ()) -> list[Sight]:
        """The outcomes of the action under way that fit the reports."""
        _, _, action, report = self.position(self.world.horizon, started, path)
        assert action
        return self.observer.sights(self.now, action, report)

    def now_given(self, started: models.Started | None) -> Knowledge:
        """`now`, weighted by what has been reported since the action under way began."""
        if started is None:
            return self.now
        weights: dict[tuple[int, ...], float] = {}
        shifts: dict[tuple[int, ...], Floats | float] = {}
        for sight in self.sights(started):
            for each in sight.knowledge.possibilities:
                weight = sight.probability * each.probability
                weights[each.start] = weights.get(each.start, 0) + weight
                shifts[each.start] = shifts.get(each.start, 0) + weight * each.shifts
        return Knowledge.of(
            [
                each._replace(
                    probability=weights[each.start], shifts=shifts[each.start] / weights[each.start]
                )
                for each in self.now.possibilities
                if weights.get(each.start)
            ]
        )
