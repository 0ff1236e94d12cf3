"""Lessons: the scenario at each step, and the edits that make steps."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sodesk.core import limits, progress
from sodesk.core.cache import by_identity
from sodesk.scenario.beliefs.peers import usual_rivals
from sodesk.scenario.edits import Edit, free_name, put, value_at
from sodesk.scenario.faults import Fault, Path, quote
from sodesk.scenario.lessons.changes import changed, difference
from sodesk.scenario.lessons.quotes import QUOTE
from sodesk.scenario.models import Change, LessonStep, Scenario
from sodesk.scenario.references import linked
from sodesk.scenario.uses import used_by
from sodesk.scenario.variables.finding import variables_in
from sodesk.scenario.variables.formulas import variables_of
from sodesk.scenario.view import ViewState

_MODES_OF_TWO_BELIEFS = ("An event, then another", "Two expectations")
"""Of the page Calculus."""


def _check_answer(step: LessonStep, path: Path) -> None:
    if len(step.choices) > limits.CHOICES:
        raise Fault((*path, "choices"), f"a question can have at most {limits.CHOICES} choices")
    if step.answer is not None and step.answer not in step.choices:
        raise Fault((*path, "answer"), f"{quote(step.answer)} is not one of the choices")
    for choice in step.answer_if:
        if choice not in step.choices:
            raise Fault((*path, "answer_if", choice), f"{quote(choice)} is not one of the choices")
    if step.figure and not QUOTE.fullmatch(step.figure):
        raise Fault((*path, "figure"), 'it should be one quoted figure, such as "{{observations}}"')
    if step.figure and step.choices:
        raise Fault(path, "it has both choices and a figure to ask for; keep one of them")
    if (step.figure or step.answer_if) and not step.show:
        raise Fault(path, "its answer comes from its page, so it needs something to show")


@by_identity(4)
def compile_lesson(scenario: Scenario, name: str) -> list[Scenario]:
    """The scenario before the first step, and after each. Edits add up, and a live step has the scenario itself."""
    lesson = scenario.lessons[name]
    states = [scenario]
    edited = scenario
    lesson.check_keys(("lessons", name))
    for i, step in enumerate(lesson.steps):
        progress.checkpoint()
        path = ("lessons", name, "steps", i)
        step.check_keys(path)
        if step.control:
            step.control.check_keys((*path, "control"))
        if step.live and step.edits:
            raise Fault((*path, "edits"), "a live step shows the scenario as it is, and so can have no edits")
        edited = changed(edited, step.edits, (*path, "edits"))
        states.append(scenario if step.live else edited)
        changed(states[-1], step.pinned, (*path, "pinned"))
        if step.show and states[-1].section_of(step.show) in ("", "lessons"):
            raise Fault((*path, "show"), f"there is nothing to show at {quote(step.show)}")
        _check_answer(step, path)
    return states


def view_of(step: LessonStep, state: Scenario) -> ViewState:
    """`state` is the scenario after the step."""
    view = ViewState(selected=step.show, items={step.show: step.view})
    return view.model_copy(update={"pinned": changed(state, step.pinned)}) if step.pinned else view


@by_identity(4)
def step_views(scenario: Scenario, name: str) -> list[ViewState]:
    """What each step looks at."""
    states = compile_lesson(scenario, name)
    return [
        view_of(step, state) for step, state in zip(scenario.lessons[name].steps, states[1:], strict=True)
    ]


def create(scenario: Scenario) -> tuple[str, list[Edit]]:
    name = free_name("lesson", scenario.lessons)
    return name, [put(("lessons", name), {})]


def needed_by(scenario: Scenario, item: Path) -> Iterator[Path]:
    """The item, and all that it uses. An amount needs its correlations, and so the others in them."""
    correlations = linked(scenario, str(item[1]))[1] if item[0] == "amounts" else []
    amounts = [name for key in correlations for name in scenario.correlations[key].amounts]
    together = [*(("correlations", key) for key in correlations), *(("amounts", name) for name in amounts)]
    yield item
    yield from together
    for used_item in used_by(scenario, str(item[0]), str(item[1])):
        yield from needed_by(scenario, used_item)
    models = filter(None, (value_at(scenario, each) for each in (item, *together)))
    used = variables_of(scenario).sources(name for model in models for name in variables_in(model))
    yield from (("variables", name) for name in scenario.variables if name in used)


def _compared(state: Scenario, name: str, settings: Mapping[str, object]) -> list[object]:
    """What a belief's page sets beside it.

    Unless it says otherwise, that is its usual rivals on Compare, and the first other belief on Calculus.
    """
    named = [settings.get("compare"), settings.get("other")]
    if settings.get("page") == "calculus" and settings.get("mode") in _MODES_OF_TWO_BELIEFS:
        others = [other for other in state.beliefs if other != name]
        return named if settings.get("other") in others else [*named, *others[:1]]
    if settings.get("page") != "compare":
        return named
    rivals = settings.get("rivals")
    if isinstance(rivals, list | tuple):
        return [*named, *rivals]
    outcomes = set(state.beliefs[name].outcomes)
    alike = [
        other for other, belief in state.beliefs.items() if other != name and set(belief.outcomes) == outcomes
    ]
    return [*named, *usual_rivals(state, name, alike)]


def shown_items(state: Scenario, address: str, settings: Mapping[str, object]) -> list[Path]:
    """An item, any beliefs that its page compares it with, and all that these use."""
    section, _, name = address.partition(".")
    shown: list[Path] = [(section, name)] if section else []
    if section == "beliefs":
        others = _compared(state, name, settings)
        shown += [("beliefs", other) for other in others if isinstance(other, str) and other in state.beliefs]
    return list(dict.fromkeys(item for first in shown for item in needed_by(state, first)))


def _recorded(
    scenario: Scenario, earlier: Sequence[LessonStep], step: LessonStep, state: Scenario
) -> LessonStep:
    """The step, with edits that bring about what it shows of `state`.

    What a lesson shows for the first time is written out whole, so that later work on the scenario leaves the lesson alone.
    """
    edits = [edit for each in earlier for edit in each.edits]
    before = changed(scenario, edits)
    written_out = {edit.at for edit in edits}
    changes: list[Change] = []
    for item in [] if step.live else shown_items(state, step.show, step.view):
        old = value_at(before, item) if item in written_out else None
        changes += difference(old, value_at(state, item), item)
    given = step.model_dump(exclude_unset=True, exclude={"edits"})
    if changes:
        given["edits"] = changes
    return LessonStep.of(given)


def _pinned_changes(scenario: Scenario, view: ViewState) -> list[Change]:
    """The pinned copy of the selected item and of all that it uses, written out whole, if any has changed."""
    pinned = view.pinned
    if pinned is None or not pinned.section_of(view.selected):
        return []
    section, _, name = view.selected.partition(".")
    items = dict.fromkeys(needed_by(pinned, (section, name)))
    if all(value_at(pinned, item) == value_at(scenario, item) for item in items):
        return []
    return [change for item in items for change in difference(None, value_at(pinned, item), item)]


def _without_selection(settings: Mapping[str, Any]) -> dict[str, Any]:
    """A tree's selected branch is only where its author last clicked. The way to it stays unfolded."""
    kept = dict(settings)
    for prefix in ("", "flipped "):
        if parent := str(kept.pop(f"{prefix}at", "")).rpartition("/")[0]:
            kept[f"{prefix}opened"] = list(dict.fromkeys([*kept.get(f"{prefix}opened", ()), parent]))
    return kept


def add_step(
    scenario: Scenario, name: str, view: ViewState, text: str, question: str = "", is_live: bool = False
) -> list[Edit]:
    """What is on show now, as the lesson's last step. The lesson is made if need be."""
    steps = scenario.lessons[name].steps if name in scenario.lessons else ()
    given: dict[str, object] = {
        "text": text,
        "show": view.selected,
        "view": _without_selection(view.items.get(view.selected, {})),
        "live": is_live,
        "question": question,
        "pinned": _pinned_changes(scenario, view),
    }
    step = LessonStep.of({key: value for key, value in given.items() if value} | {"predict": False})
    edits = [] if name in scenario.lessons else [put(("lessons", name), {})]
    return [*edits, put(("lessons", name, "steps"), (*steps, _recorded(scenario, steps, step, scenario)))]


def rearrange(scenario: Scenario, name: str, order: Sequence[int]) -> list[Edit]:
    """Keep these steps, in this order, each showing what it showed."""
    states = compile_lesson(scenario, name)
    steps: list[LessonStep] = []
    for i in order:
        steps.append(_recorded(scenario, steps, scenario.lessons[name].steps[i], states[i + 1]))
    return [put(("lessons", name, "steps"), steps or None)]


def set_live(scenario: Scenario, name: str, index: int, is_live: bool) -> list[Edit]:
    """A step that stops being live keeps a copy of what it now shows. The others go on showing what they showed."""
    states = compile_lesson(scenario, name)[1:]
    steps: list[LessonStep] = []
    for i, (step, state) in enumerate(zip(scenario.lessons[name].steps, states, strict=True)):
        if i == index:
            if not scenario.section_of(step.show):
                raise Fault(
                    (), f"the scenario no longer has {quote(step.show)}, so this step cannot follow it"
                )
            given = step.model_dump(exclude_unset=True, exclude={"live"})
            step = LessonStep.of({**given, "live": True} if is_live else given)
        steps.append(_recorded(scenario, steps, step, state))
    return [put(("lessons", name, "steps"), steps)]
