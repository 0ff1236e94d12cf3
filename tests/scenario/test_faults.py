import pytest
from hypothesis import given
from hypothesis import strategies as st

from sodesk import ScenarioError
from sodesk.scenario.faults import Fault
from sodesk.scenario.variables.formulas import Variables
from tests.reference import results_of

COIN = '[beliefs.coin]\noutcomes = ["h", "t"]\n'
TREE = '[trees.t]\nroot = "a"\n'
SEARCH = '\n[searches.s]\ntree = "t"\nstop_value = [[0, 1]]'
FLIP = 'nodes.f = { belief = "coin", chance = [{ label = "h" }, { label = "t" }] }\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title = ", r"not valid TOML.*end of document"),
        ("title = “x”", "curly quotes"),
        ("[belief.coin]", r'line 2: belief: there is no key "belief"; did you mean "beliefs"'),
        (COIN + 'observatons = ["h"]', r'line 4: beliefs.coin.observatons: .* did you mean "observations"'),
        (
            COIN + 'observations = ["h", "H "]',
            r'observations \(item 2\): there is no outcome "H "; did you mean "h"',
        ),
        (COIN + "observations = [{ h = -1 }]", 'the count of "h" should be a whole number'),
        (COIN + "observations = [{ h = 1e13 }]", "at most 1,000,000,000,000 observations"),
        (COIN + "values = [nan, 1]", r"values \(item 1\).*not a number"),
        (COIN + "values = [1]", "each of the 2 outcomes, but has 1"),
        (COIN + "values = 1", "line 4: beliefs.coin.values: should be a list"),
        (COIN + "values = [true, 1]", "should be a number"),
        (COIN + "prior = [0, 1]", "above 0"),
        (COIN + "prior = [1, 1]\nknown = [1, 0]", "both prior and known"),
        (COIN + "known = [0.6, 0.3]", "add up to 0.9, not 1"),
        (COIN + "known = [1.5, -0.5]", "from 0 to 1, not 1.5"),
        (COIN + "interval = [0.7, 0.2]", r"\[low, high\]"),
        (COIN + "mixture = []", "needs a component"),
        (
            COIN + 'mixture = [{ known = [1, 0] }, { known = [0, 1] }]\nobservations = ["h", "t"]',
            '"t" was observed.*impossible',
        ),
        ('[beliefs.c]\noutcomes = [1, "1"]', '"1" is there twice'),
        ('[variables]\na = "b"\nb = "a + 1"', "cycle: (a -> b -> a|b -> a -> b)"),
        ('[variables]\nstake = 1\nb = "steak"', 'did you mean "stake"'),
        ('[variables]\nbig = "9^9^9^9"', "variables.big.*not finite"),
        ('[variables]\nx = "().__class__"', "not a number or a formula"),
        ('[variables]\nx = "__import__(1)"', "no function"),
        ('[variables]\nx = "1,5"', "decimals with a point"),
        ('[variables]\nx = "2(3)"', r"a \* is missing"),
        (TREE + 'nodes.a.decision = [{ label = "x", to = "a" }]', "cycle: a -> a"),
        (TREE + 'nodes.a.decision = [{ label = "x", to = "aa" }]', 'no node "aa"'),
        (TREE + 'nodes.a.decision = [{ label = "x" }, { label = "x" }]', "two branches"),
        (TREE + 'nodes.a.decision = [{ label = "x", vaule = 1 }]', 'did you mean "value"'),
        (
            TREE
            + 'nodes.a.chance = [{ label = "x", p = 0.7 }, { label = "y", p = 0.6 }, { label = "z", p = "#" }]',
            "1.3",
        ),
        (TREE + 'nodes.a.chance = [{ label = "x" }]', "needs a probability"),
        (TREE + 'rule = "best"', "rule: should be 'max-expected'"),
        (COIN + TREE + 'nodes.a = { belief = "coin", chance = [{ label = "h" }] }', 'needs a branch for "t"'),
        (
            COIN
            + TREE
            + FLIP
            + 'nodes.a.decision = [{ label = "x", to = "f" }, { label = "y", to = "f" }]'
            + SEARCH,
            "share no belief",
        ),
        (
            '[utilities.u]\nupper = "x"\nlower = 0\nfall_at = 1\nrecover_at = 0',
            "must be above the catastrophe",
        ),
        ("[utilities.u]\ncurve = [[1, 0], [0, 1]]", "left to right"),
    ],
)
def test_bad_input_names_the_file_the_place_and_the_cause(text, message):
    with pytest.raises(ScenarioError, match=rf"^test\.toml.*{message}"):
        results_of(text)


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("2^3^2", 512),
        ("-2**2", -4),
        ("2*3^2", 18),
        ("yield / 2", 2),
        ("max(1, yield, 3)", 4),
        ("log(8, 2)", 3),
        ("1e3 − 05", 995),
        ("if(yield > 3, 1, 2)", 1),
    ],
)
def test_formulas(formula, value):
    assert Variables({"x": formula, "yield": "later", "later": 4})["x"] == pytest.approx(value)


@given(
    st.lists(
        st.sampled_from([*"01.+-*/^(),<=e a#'[]_", "min(", "log(", "if(", "1e999", "**", "lambda"]),
        max_size=12,
    ).map("".join)
)
def test_any_text_is_a_number_or_a_fault(text):
    try:
        assert abs(Variables({"a": 2, "x": text})["x"]) < float("inf")
    except Fault as fault:
        assert fault.path == ("variables", "x")


def test_a_faulty_variable_blocks_only_what_uses_it():
    variables = Variables({"bad": "1/0", "good": 2, "worse": "bad + 1"})
    assert variables["good"] == 2
    assert {fault.path for fault in variables.faults} == {("variables", "bad")}


def test_outcomes_typed_as_numbers_are_names():
    found = results_of('[beliefs.b]\noutcomes = [1, 2.5]\nobservations = [1, "1", { 2.5 = 3 }]').get(
        "beliefs", "b"
    )
    assert (found["outcomes"], found["counts"]) == (["1", "2.5"], [2, 3])
