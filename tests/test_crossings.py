"""tests/everything.toml has every key and every page, with the features crossed. The walk and the damage tests start from it."""

import pytest

import sodesk
from sodesk.files import scenarios
from sodesk.pages.catalogue import SECTIONS, addresses, find_item, kind_of
from sodesk.pages.lessons.controls import knobs_of
from sodesk.pages.lessons.homework import Homework
from sodesk.pages.lessons.slides import mistakes_on, slide_of, steps_of
from sodesk.pages.lessons.subject import Subject
from sodesk.pages.page import Blocked
from sodesk.pages.pin import is_probability
from sodesk.scenario import items
from sodesk.scenario.check import all_faults, fault_of
from sodesk.scenario.edits import apply, put
from sodesk.scenario.faults import Fault
from sodesk.scenario.lessons.renames import with_renames_followed
from sodesk.scenario.variables.edits import rename_variable
from sodesk.scenario.view import ViewState
from tests.everything import EVERYTHING, declared_keys, keys_given

SCENARIO = scenarios.read(EVERYTHING).scenario
SAMPLING_ERROR = 0.005
"""Twice that of the one tree whose value is sampled, and a little."""
ITEMS = [(section, name) for section in (*SECTIONS, "lessons") for name in SCENARIO.section(section)]


def tree_values(scenario):
    results = sodesk.evaluate(scenario)
    return [results.get("trees", name, "value")["value"] for name in scenario.trees]


def lesson_mistakes(scenario):
    steps = [step for name in scenario.lessons for step in steps_of(scenario, name)]
    return [mistake for step in steps for mistake in mistakes_on(step, slide_of(step))]


def test_it_has_every_key_of_every_model():
    assert declared_keys() - {key for key, _ in keys_given(SCENARIO)} == set()


def test_every_page_that_is_offered_answers_and_each_is_offered():
    answered = set()
    for address in addresses(SCENARIO):
        kind, name = find_item(SCENARIO, address)
        for page_type in kind.pages:
            page = page_type.compute(SCENARIO, name, page_type.settings(), pictures=True)
            if page_type.applies is None or page_type.applies(SCENARIO, name):
                assert not isinstance(page, Blocked), (address, page_type.id, page.problem)
                subject = Subject(SCENARIO, ViewState(selected=address).with_settings(page=page_type.id))
                assert all(knob.stops() for knob in knobs_of(subject, page))
                answered.add((address.partition(".")[0], page_type.id))
            for title, figure in page.figures.items():
                assert not is_probability(title) or -1e-9 <= getattr(figure, "value", figure) <= 1 + 1e-9, (
                    title
                )
    assert answered == {(section, page.id) for section in SECTIONS for page in kind_of(section).pages}


def test_an_uncertain_variable_is_neither_quoted_nor_given_a_slider():
    subject = Subject(SCENARIO, ViewState(selected="trees.treat").with_settings(page="policy"))
    page = subject.page()
    assert page.variables() == {"wtp": 20}
    assert [knob.key for knob in knobs_of(subject, page) if "variables" in knob.key] == ["variables.wtp"]


def test_homework_refuses_to_vary_an_uncertain_variable():
    scenario = apply(SCENARIO, [put(("lessons", "first", "vary"), {"fuel": [1, 2]})])
    with pytest.raises(Fault, match="it is uncertain"):
        Homework.of(scenario, "first", seed=0)


def test_renaming_everything_changes_no_figure_and_breaks_no_lesson(tmp_path):
    scenario = SCENARIO
    for section, name in [*ITEMS, *(("variables", name) for name in SCENARIO.variables)]:
        new = f"new_{name}"
        is_variable = section == "variables"
        edits = (
            rename_variable(scenario, name, new)
            if is_variable
            else items.rename(scenario, section, name, new)
        )
        scenario = with_renames_followed(scenario, apply(scenario, edits))
        assert list(all_faults(scenario)) == [], (section, name)
    assert tree_values(scenario) == pytest.approx(tree_values(SCENARIO), abs=SAMPLING_ERROR)
    assert lesson_mistakes(scenario) == []
    lesson = scenario.lessons["new_first"]
    assert list(lesson.vary) == ["new_fare"]
    assert lesson.steps[1].control.moves == "variables.new_fare"
    assert list(lesson.steps[2].view["rivals"]) == ["new_shifting", "new_bounded"]
    assert lesson.steps[3].view["subject"] == "new_market"
    source = scenarios.read(EVERYTHING)
    scenarios.save(source, scenario, source.view, tmp_path / "renamed.toml")
    assert scenarios.read(tmp_path / "renamed.toml").scenario == scenario


def test_a_pages_settings_follow_the_items_that_they_name():
    view = ViewState(
        items={
            "beliefs.train": {"rivals": ["shifting", "bounded"]},
            "groups.lines": {"member": "bounded"},
            "trees.launch": {"subject": "market", "input 1": "market"},
        }
    )
    view = view.renamed("beliefs.bounded", "beliefs.bus").renamed("amounts.market", "amounts.sales")
    assert list(view.items.values()) == [
        {"rivals": ["shifting", "bus"]},
        {"member": "bus"},
        {"subject": "sales", "input 1": "sales"},
    ]


def test_copies_keep_the_variables_and_correlations_that_link_them():
    copies = items.duplicate(SCENARIO, ITEMS)
    doubled = apply(SCENARIO, copies.edits)
    assert list(copies.names) == ITEMS
    assert list(all_faults(doubled)) == []
    assert "fare_copy" not in doubled.variables
    alone = apply(doubled, items.delete(doubled, ITEMS))
    assert [each.amounts for each in alone.correlations.values()] == [("petrol_copy", "diesel_copy")]
    assert tree_values(alone) == pytest.approx(tree_values(SCENARIO), abs=SAMPLING_ERROR)
    assert lesson_mistakes(alone) == []


@pytest.mark.parametrize("item", ITEMS, ids=".".join)
def test_deleting_an_item_breaks_only_what_the_user_is_told_of(item):
    after = apply(SCENARIO, items.delete(SCENARIO, [item]))
    broken = {each for each in ITEMS if each != item and fault_of(after, *each)}
    told = set(items.left_wanting(SCENARIO, [item]))
    assert bool(broken) == bool(told), (broken, told)
    assert told <= {name for _, name in broken}
    assert not list(all_faults(apply(SCENARIO, items.duplicate(SCENARIO, [item]).edits)))
