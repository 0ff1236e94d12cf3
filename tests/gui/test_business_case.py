"""A product launch and an A/B test, typed and read as an analyst would."""

import pytest

import sodesk
from sodesk.cli.main import main
from sodesk.pages.pin import compared
from sodesk.scenario.edits import put
from sodesk.scenario.variables.typed import currency_of


def launch(payoff):
    options = [{"label": "launch", "value": payoff}, {"label": "drop", "value": -5e6}]
    return {"format": 1, "trees": {"t": {"root": "r", "unit": "$", "nodes": {"r": {"decision": options}}}}}


@pytest.mark.parametrize(
    ("text", "currency"), [("-$2,400,000", "$"), ("US$5m", "US$"), ("€ 3", "€"), ("15k", ""), ("price", "")]
)
def test_the_currency_of_a_typed_amount(text, currency):
    assert currency_of(text) == currency


def test_the_first_currency_typed_becomes_the_unit(user):
    user.keys("<Ctrl+N><Ctrl+T>")
    assert user.verdict.startswith("Both options tie")
    user.keys("<Right><Return>launch<Tab>-$2,400,000<Tab>license<Tab>450k<Return>")
    assert (
        user.verdict
        == "Choose “license”: its expected value is $450,000.\nNext best is “launch”, at -$2.4 m."
    )


def test_a_pin_keeps_the_unit_and_does_not_take_a_scale_for_other_advice():
    old, new = (sodesk.evaluate(sodesk.from_dict(launch(each))).page("trees.t") for each in (1.4e6, 650e3))
    assert (
        compared(old, new) == "Since the pin: the expected value of “launch” $1.4 m → $650,000 [-$750,000]."
    )


def test_a_report_never_parts_a_loss_from_its_minus(user, tmp_path):
    user.keys("<Ctrl+N>")
    user.document.edit("", [put(("trees", "t"), launch(1)["trees"]["t"])])
    user.save(tmp_path / "launch.toml")
    assert main(["export", str(tmp_path / "launch.toml"), str(report := tmp_path / "launch.html")]) == 0
    assert "-\N{WORD JOINER}$5\N{NO-BREAK SPACE}m" in report.read_text(encoding="utf-8")


@pytest.mark.parametrize(("goal", "best", "rate"), [("Highest", "B", 64 / 1182), ("Lowest", "A", 49 / 1202)])
def test_choosing_among_imported_variants(user, tmp_path, goal, best, rate):
    (table := tmp_path / "variants.csv").write_text(
        "variant,visitors,sales\nA,1200,48\nB,1180,63\nC,1210,55\n"
    )
    user.keys("<Ctrl+N>")
    user.open(table)
    user.accept(user.dialog())
    user.pick(user.page.best, f"{goal} rate of “sales”")
    assert user.verdict.startswith(f"Choose “{best}”")
    assert f"is {rate:.2%}." in user.verdict
