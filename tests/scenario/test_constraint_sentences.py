"""Constraints as sentences, and under edits of their belief."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sodesk.scenario.beliefs import edits
from sodesk.scenario.beliefs.compile import compile_belief
from sodesk.scenario.beliefs.constraint_edits import ConstraintEditor
from sodesk.scenario.beliefs.constraints.reading import Reader, UnreadableError
from sodesk.scenario.beliefs.constraints.sentences import sentence_of
from sodesk.scenario.beliefs.prior_edits import ComponentEditor
from sodesk.scenario.edits import apply
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Belief, Scenario
from sodesk.scenario.models.beliefs import Constraint
from sodesk.scenario.variables.typed import Marks, read_typed

COURIER = {"outcomes": ["early", "on time", "late"], "values": [6, 10, -8]}
DIE = {"outcomes": [1, 2, 3, 4]}
AWKWARD = {"outcomes": ["average", "1-2 days", "more than 5"], "values": [1, 2, 3]}
LATE = [0, 0, 1]


def number(text):
    return read_typed(text, Marks())


def read(belief, text):
    return Reader(Belief.of(belief), ["cap"], number).read(text)


def saying(belief, *texts):
    scenario = Scenario.of({"format": 1, "beliefs": {"b": belief}})
    for text in texts:
        editor = ConstraintEditor(ComponentEditor(scenario, "b"))
        scenario = apply(scenario, editor.say(len(editor.constraints), text, number))
    return scenario


def sentences(scenario):
    belief = scenario.beliefs["b"]
    return [sentence_of(each, belief) for each in belief.constraints]


@pytest.mark.parametrize(
    ("belief", "texts", "expected"),
    [
        (
            COURIER,
            "late is at most 30% | Late <= 0.3 | P(late) < 30 percent | late is 30% or less. | 30% ≥ late"
            " | the probability of late is no more than 30% | at most 30% are late | late never exceeds 0.3"
            " | it is late less than 30% of the time | late is not above 30% | no more than 30% late"
            " | late is 30% at most | I think late is under three tenths",
            {"sum": LATE, "at_most": 0.3},
        ),
        (
            COURIER,
            "late is between 10% and 30% | late is 10 to 30% | 0.1 < late < 0.3 | late is 10-30%"
            " | late is at least 10% and at most 30% | late >= 10%; late <= 30% | late is 20% +- 10% | late is 20 ± ten percent",
            {"sum": LATE, "at_least": 0.1, "at_most": 0.3},
        ),
        (
            COURIER,
            "on time is likelier than early | on time > early | on time is at least as likely as early"
            " | on time happens more often than early",
            {"sum": [-1, 1, 0], "at_least": 0},
        ),
        (
            COURIER,
            "on time is at least twice as likely as early or late | on time is 2 times likelier than early + late"
            " | on time >= 2 early + 2*late",
            {"sum": [-2, 1, -2], "at_least": 0},
        ),
        (COURIER, "early is as likely as late | early = late", {"sum": [1, 0, -1], "mean": 0}),
        (COURIER, "late is 20% | late is about 20% on average", {"sum": LATE, "mean": 0.2}),
        (COURIER, "not late is at least 70% | early or on time > 70%", {"sum": [1, 1, 0], "at_least": 0.7}),
        (COURIER, "late is at most 1 in 1,000 | late < 1/1000", {"sum": LATE, "at_most": "1/1000"}),
        (COURIER, "late is at most cap", {"sum": LATE, "at_most": "cap"}),
        (COURIER, "the average is -2 | the expected payoff is -$2", {"sum": [6, 10, -8], "mean": -2}),
        (COURIER, "-6 early + 2 late < 1", {"sum": [-6, 0, 2], "at_most": 1}),
        (DIE, "the average is 3 | mean = 3 | it averages 3", {"sum": [1, 2, 3, 4], "mean": 3}),
        (DIE, "the average is between 2 and 3", {"sum": [1, 2, 3, 4], "at_least": 2, "at_most": 3}),
        (DIE, "4 is likelier than 1 | 4 > 1", {"sum": [-1, 0, 0, 1], "at_least": 0}),
        (DIE, "4 is at most 3 times as likely as 1", {"sum": [-3, 0, 0, 1], "at_most": 0}),
        (DIE, "1, 2 or 3 is at least a half", {"sum": [1, 1, 1, 0], "at_least": 0.5}),
        (DIE, "2 × 1 + 3 × 4 is at most 1", {"sum": [2, 0, 0, 3], "at_most": 1}),
        (AWKWARD, "average is more than more than 5", {"sum": [1, 0, -1], "at_least": 0}),
        (AWKWARD, "1-2 days is over 5%", {"sum": [0, 1, 0], "at_least": 0.05}),
        (AWKWARD, "the average is 2.5", {"sum": [1, 2, 3], "mean": 2.5}),
    ],
)
def test_sentences_are_read_and_written_back(belief, texts, expected):
    for text in [*texts.split(" | "), sentence_of(Constraint.of(expected), Belief.of(belief))]:
        assert read(belief, text) == [expected], text


def test_one_sentence_may_say_several_things():
    assert sentences(saying(COURIER, "on time is the most likely", "every outcome is at least 5%")) == [
        "on time is likelier than early",
        "on time is likelier than late",
        "early is at least 5%",
        "on time is at least 5%",
        "late is at least 5%",
    ]
    assert read(COURIER, "on time is likelier than early and late") == read(
        COURIER, "on time is the likeliest"
    )
    assert read(COURIER, "early and late together are at most 40%") == [{"sum": [1, 0, 1], "at_most": 0.4}]
    assert read(DIE, "1, 2 and 3 are equally likely") == read(DIE, "1 is as likely as 2; 2 is as likely as 3")
    assert len(read(DIE, "4 > 3 > 2 > 1")) == 3
    assert sentences(saying(COURIER, "late is at most 30% and early is at most 20%")) == [
        "late is at most 30%",
        "early is at most 20%",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("laet is at most 30%", 'did you mean "late"'),
        ("late is at most 30", "a percentage such as 30%"),
        ("late", "type a constraint such as"),
        ("late is at most", "type a constraint such as"),
        ("late is at least 40%", '"late is at most 30%" and "late is at least 40%" cannot both hold'),
        ("the average is 11", '"the average payoff is 11" cannot hold: the mean is out of reach'),
    ],
)
def test_what_cannot_be_read_or_cannot_hold_is_refused(text, cause):
    with pytest.raises(Fault, match=cause):
        saying(COURIER, "late is at most 30%", "early is at most 90%", text)


def test_constraints_follow_their_outcomes_and_payoffs():
    scenario = saying(COURIER, "late is at most 30%", "on time is likelier than early", "the average is 7")
    scenario = apply(scenario, edits.rename_outcome(scenario, "b", 2, "delayed"))
    scenario = apply(scenario, edits.add_outcome(scenario, "b", "lost"))
    scenario = apply(scenario, edits.set_value(scenario, "b", 3, -50))
    scenario = apply(scenario, edits.remove_outcome(scenario, "b", 0))
    assert sentences(scenario) == ["delayed is at most 30%", "the average payoff is 7"]
    assert compile_belief(scenario, "b").prior.mean @ [10, -8, -50] == pytest.approx(7)
    with pytest.raises(Fault, match="out of reach"):
        edits.remove_outcome(apply(scenario, edits.add_outcome(scenario, "b")), "b", 0)


def test_a_new_face_joins_the_average():
    scenario = saying({"outcomes": [1, 2]}, "the average is 1.8")
    scenario = apply(scenario, edits.add_outcome(scenario, "b", "3"))
    scenario = apply(scenario, edits.add_outcome(scenario, "b"))
    scenario = apply(scenario, edits.rename_outcome(scenario, "b", 3, "6"))
    assert sentences(scenario) == ["the average is 1.8"]


def test_an_interval_becomes_the_first_constraint():
    scenario = saying({"outcomes": ["a", "b"], "interval": [0.2, 0.6]}, "a is 30%")
    assert sentences(scenario) == ["a is between 20% and 60%", "a is 30% on average"]


WORDS = "late early 1 4 30% 0 - + or and , ; is between to not times twice average each likeliest < > (cap) ( “ 1/0"
PHRASES = [*WORDS.split(), "as likely as", "or less", "at most"]


@settings(max_examples=200)
@given(st.sampled_from([COURIER, DIE]), st.lists(st.sampled_from(PHRASES), max_size=7).map(" ".join))
def test_any_jumble_is_read_or_refused(belief, text):
    try:
        found = read(belief, text)
    except UnreadableError:
        return
    for constraint in found:
        assert sentence_of(Constraint.of(constraint), Belief.of(belief))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("late is at least 10% more than early", "a ratio or a difference"),
        ("late is rare", "needs a number"),
        ("late is not 30%", "type a constraint such as"),
    ],
)
def test_what_could_be_misread_is_refused(text, reason):
    with pytest.raises(UnreadableError, match=reason):
        read(COURIER, text)
