"""Lessons: the scenario at each step, and the edits that make steps."""

from collections.abc import Iterator, Sequence

from sodesk.scenario.cache import by_identity
from sodesk.scenario.edits import REFERENCES, Edit, find, free_name, put, value_at
from sodesk.scenario.faults import Fault, Path, quote
from sodesk.scenario.lessons.changes import changed, difference
from sodesk.scenario.models import Change, LessonStep, Scenario
from sodesk.scenario.variables.edits import variables_in
from sodesk.scenario.variables.formulas import variables_of
from sodesk.scenario.view import ViewState


@by_identity(4)
def compile_lesson(scenario: Scenario, name: str) -> list[Scenario]:
    """The scenario before the first step, and after each. Edits add up."""
    lesson, states = scenario.lessons[name], [scenario]
    lesson.check_keys(("lessons", name))
    for i, step in enumerate(lesson.steps):
        step.check_keys(path := ("lessons", name, "steps", i))
        states.append(changed(states[-1], step.edits, (*path, "edits")))
        changed(states[-1], step.pinned, (*path, "pinned"))
        if step.show and states[-1].section_of(step.show) in ("", "lessons"):
            raise Fault((*path, "show"), f"there is nothing to show at {quote(step.show)}")
        if step.answer is not None and step.answer not in step.choices:
            raise Fault((*path, "answer"), f"{quote(step.answer)} is not one of the choices")
    return states


def view_of(step: LessonStep, state: Scenario) -> ViewState:
    """`state` is the scenario after the step."""
    view = ViewState(selected=step.show, items={step.show: step.view})
    return view.model_copy(update={"pinned": changed(state, step.pinned)}) if step.pinned else view


def create(scenario: Scenario) -> tuple[str, list[Edit]]:
    name = free_name("lesson", scenario.lessons)
    return name, [put(("lessons", name), {})]


def _needed(scenario: Scenario, item: Path) -> Iterator[Path]:
    """The item, and all that it uses."""
    yield item
    for section, patterns in REFERENCES.items():
        for pattern in (pattern for pattern in patterns if pattern[0] == item[0]):
            for name in dict.fromkeys(name for _, name in find(scenario, (*item, *pattern[2:]))):
                yield from _needed(scenario, (section, name)) if name in scenario.section(section) else ()
    used = variables_of(scenario.variables).sources(variables_in(value_at(scenario, item)))
    yield from (("variables", name) for name in scenario.variables if name in used)


def _recorded(
    scenario: Scenario, earlier: Sequence[LessonStep], step: LessonStep, state: Scenario
) -> LessonStep:
    """The step, with edits that bring about what it shows of `state`.

    What a lesson shows for the first time is written out whole, so that later work on the scenario leaves the lesson alone.
    """
    edits = [edit for each in earlier for edit in each.edits]
    before, fixed, made = changed(scenario, edits), {edit.at for edit in edits}, list[Change]()
    section, _, name = step.show.partition(".")
    compared = [
        ("beliefs", other)
        for key in ("compare", "other")
        if isinstance(other := step.view.get(key), str) and other in state.beliefs
    ]
    for item in dict.fromkeys(
        each for first in [(section, name)] * bool(section) + compared for each in _needed(state, first)
    ):
        made += difference(value_at(before, item) if item in fixed else None, value_at(state, item), item)
    return LessonStep.of(
        {**step.model_dump(exclude_unset=True, exclude={"edits"}), **({"edits": made} if made else {})}
    )


def add_step(scenario: Scenario, name: str, view: ViewState, text: str, question: str = "") -> list[Edit]:
    """What is on show now, as the lesson's last step. The lesson is made if need be."""
    steps = scenario.lessons[name].steps if name in scenario.lessons else ()
    given: dict[str, object] = {
        "text": text,
        "show": view.selected,
        "view": view.items.get(view.selected),
        "question": question,
    }
    if view.pinned and (section := view.pinned.section_of(view.selected)):
        items = dict.fromkeys(_needed(view.pinned, (section, view.selected.partition(".")[2])))
        if any(value_at(view.pinned, item) != value_at(scenario, item) for item in items):
            given["pinned"] = [
                c for item in items for c in difference(None, value_at(view.pinned, item), item)
            ]
    step = _recorded(
        scenario, steps, LessonStep.of({key: value for key, value in given.items() if value}), scenario
    )
    return [
        *[put(("lessons", name), {})] * (name not in scenario.lessons),
        put(("lessons", name, "steps"), (*steps, step)),
    ]


def rearrange(scenario: Scenario, name: str, order: Sequence[int]) -> list[Edit]:
    """Keep these steps, in this order, each showing what it showed."""
    states, steps = compile_lesson(scenario, name), list[LessonStep]()
    for i in order:
        steps.append(_recorded(scenario, steps, scenario.lessons[name].steps[i], states[i + 1]))
    return [put(("lessons", name, "steps"), steps or None)]
