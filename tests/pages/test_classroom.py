"""What a class's own data are told: no false alarm of a change, and no group mean that fits no member."""

import numpy as np
import pytest

import sodesk
from sodesk.files.tables import forms
from sodesk.results.beliefs.belief import analysis_of
from sodesk.results.beliefs.history import history_of
from sodesk.scenario.beliefs.compile import compile_belief
from tests.core.group_reference import group_data
from tests.reference_change import plain_filter

SWAPPED = list("HTTTT" * 10 + "HHHHT" * 10)


def scenario_of(observations, outcomes="HT", **keys):
    belief = {"outcomes": list(outcomes), "observations": observations, **keys}
    return sodesk.from_dict({"format": 1, "beliefs": {"it": belief}})


def verdict_of(observations, outcomes="HT", page="estimate"):
    return sodesk.evaluate(scenario_of(observations, outcomes)).page("beliefs.it", page).verdict


@pytest.mark.parametrize(
    "observations", [[{"H": 742}, {"T": 23568}], [{"H": 30}, {"T": 20}, {"H": 25}, {"T": 25}]]
)
def test_a_tally_does_not_look_changed(observations):
    assert "changed" not in verdict_of(observations)


def test_batches_that_differ_do():
    assert "look changed after about 50" in verdict_of([{"H": 10, "T": 40}, {"H": 40, "T": 10}])


def test_sorted_trials_are_called_sorted_and_can_still_look_fair():
    observations = ["H"] * 50 + ["T"] * 50
    assert "look sorted, or else changed" in verdict_of(observations)
    assert "looks fair" in verdict_of(observations, page="fair")


def test_a_swapped_coin_is_not_called_fair():
    assert "look changed" in verdict_of(SWAPPED, page="fair").split("\n")[0]


def test_a_fair_die_of_twenty_faces_seldom_looks_changed():
    faces = [str(face) for face in range(20)]
    records = np.random.default_rng(0).choice(faces, (60, 60)).tolist()
    assert sum("changed" in verdict_of(record, faces) for record in records) <= 1


@pytest.mark.parametrize("observations", [SWAPPED, [*SWAPPED, "H"], SWAPPED[::-1]])
def test_a_history_shares_only_what_its_record_shares_with_the_last(observations):
    compiled = compile_belief(scenario_of(observations, change=0.02), "it")
    history = history_of(compiled, analysis_of(compiled))
    for entries, means in zip(history.entries, history.means, strict=True):
        shares, weights, _ = plain_filter(["HT".index(each) for each in observations[:entries]], 2, 0.02)
        assert means == pytest.approx(shares @ (weights / weights.sum(axis=1)[:, None]))


def test_a_few_members_with_a_rare_outcome_are_given_the_pooled_answer():
    counts = [[15, 1e6], [0, 1e6], [0, 1e6], [1, 1e6], [0, 1e6]]
    page = sodesk.evaluate(sodesk.from_dict(group_data(counts))).page("groups.g", "pooled")
    assert f"is {17 / 5_000_018:.5%} " in page.headline
    assert "flat prior" in page.verdict


@pytest.mark.parametrize(
    ("question", "subject"),
    [
        ("How many times did your tack land point up?", "point up"),
        ("How many were heads?", "heads"),
        ("How many flips were heads?", "heads"),
        ("How many times did heads come up?", "heads"),
    ],
)
def test_a_question_names_what_it_counts(question, subject):
    assert forms.subject_of(question) == subject
