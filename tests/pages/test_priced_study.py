"""What a water utility's choice of a treatment plant asked of the pages: long names, costs as ranges, and a rare disaster."""

import tomllib

import numpy as np
import pytest
from scipy import stats

import sodesk
from sodesk.drawing.qt.painter import Painter
from sodesk.pages.amounts.sentences import Scale
from sodesk.pages.catalogue import find_item
from sodesk.publish.blocks import Figure, TitledTable
from sodesk.publish.pdf.document import pdf_of
from sodesk.publish.report.contents import Contents
from sodesk.publish.report.writing import Reporter
from sodesk.results.information.ranking import ranking
from sodesk.scenario.edits import apply
from sodesk.scenario.models import Amount
from sodesk.scenario.trees.compile import compile_tree
from sodesk.scenario.trees.edits import Place
from sodesk.scenario.trees.events.belief_edits import make_uncertain
from sodesk.scenario.variables.edits import free_amount_name
from sodesk.scenario.view import ViewState
from sodesk.units import Unit

BUILD = "Build an ion-exchange plant at the Northfield works"
CARBON = "Build granular activated carbon contactors"
BUY = "Buy treated water from the neighbouring utility"
BURST = "Trunk main bursts during a drought"
TOLERANCE = 50
"""In millions, as all the amounts are."""
PLANT = f"""
format = 1
utilities.caution.curve = "{TOLERANCE} * (1 - exp(-x / {TOLERANCE}))"

[amounts]
resin = {{ family = "pert", low = 20, likely = 39, high = 89 }}
carbon = {{ family = "uniform", low = 40, high = 50 }}
water = {{ family = "pert", low = 36, likely = 40, high = 45 }}
damage = {{ family = "pert", low = 200, likely = 450, high = 1100 }}

[trees.plant]
root = "choice"
utility = "caution"
nodes.choice.decision = [
  {{ label = "{BUILD}", value = "-resin" }},
  {{ label = "{CARBON}", value = "-carbon" }},
  {{ label = "{BUY}", value = "-water", to = "main" }},
]
nodes.main.chance = [{{ label = "{BURST}", value = "-damage", p = 0.005 }}, {{ label = "holds", p = "#" }}]
"""


def plant(text=PLANT):
    return sodesk.from_dict(tomllib.loads(text))


def pert(low, likely, high):
    width = high - low
    return stats.beta(1 + 4 * (likely - low) / width, 1 + 4 * (high - likely) / width, low, width)


def dread(cost):
    """E[exp(cost / R)], of which R times the logarithm is the sure cost that is as bad."""
    return cost.expect(lambda each: np.exp(each / TOLERANCE))


def page_of(scenario, page, **settings):
    kind, name = find_item(scenario, "trees.plant")
    page_type = kind.named(page)
    return page_type.compute(scenario, name, page_type.settings.saved(settings))


def test_foreseeing_a_disaster_is_priced_without_the_error_of_suffering_it():
    today = dread(stats.uniform(40, 10))
    informed = 0.995 * dread(pert(36, 40, 45)) + 0.005 * today
    rows = ranking(compile_tree(plant(), "plant"), lambda *_: "burst").rows
    (price,) = (row.outcome.amount for row in rows if row.is_fixed)
    assert price.error < 0.01
    assert price.value == pytest.approx(TOLERANCE * np.log(today / informed), abs=price.error)


def test_a_switch_is_told_from_todays_choice_though_another_is_best_at_the_mean():
    resin = pert(20, 39, 89)
    switch = TOLERANCE * np.log(dread(stats.uniform(40, 10)))
    assert resin.mean() < switch < TOLERANCE * np.log(dread(resin))
    verdict = page_of(plant(), "sensitivity", input_1="resin").verdict
    assert verdict.startswith(f"“{BUILD}” overtakes “{CARBON}” if resin falls below {switch:.1f}.")
    assert f"The probability of that is {resin.cdf(switch):.0%}." in verdict


@pytest.mark.parametrize(
    ("first", "payoffs", "ends", "switch"),
    [
        (0.005, (-1000, 0), (0, 0.02), "rises above 1%"),
        (0.995, (0, -1000), (0.98, 1), "falls below 99%"),
        (0.005, (-25, 0), (0, 1), "rises above 40%"),
    ],
)
def test_a_rare_event_is_drawn_near_its_probability_if_that_hides_no_switch(first, payoffs, ends, switch):
    scenario = plant(f"""
        format = 1
        [trees.plant]
        root = "choice"
        nodes.choice.decision = [{{ label = "risk it", to = "event" }}, {{ label = "insure", value = -10 }}]
        nodes.event.chance = [
          {{ label = "first", p = {first}, value = {payoffs[0]} }}, {{ label = "second", p = "#", value = {payoffs[1]} }},
        ]
    """)
    page = page_of(scenario, "sensitivity", input_1="probability of “first”")
    assert page.moved[0].ends == pytest.approx(ends)
    assert page.headline == f"“insure” overtakes “risk it” if the probability of “first” {switch}."


def test_a_tornado_does_not_say_that_an_input_has_no_effect_at_all(qapp):
    page = page_of(plant(), "sensitivity", sweep="Tornado: each in turn")
    assert "Not drawn, having no effect within the range tried: " in page.pictures["Sensitivity"].scene.legend


@pytest.mark.parametrize(
    ("ends", "text"),
    [
        ((18.84e6, 29.46e6), "$19 m to $29 m"),
        ((123_456, 234_567), "$123,000 to $235,000"),
        ((260e6, 1.949e9), "$260 m to $1.9 bn"),
        ((-45_000, 2.3e6), "-$45,000 to $2.3 m"),
        ((-1e-9, 2.3e6), "$0 to $2.3 m"),
    ],
)
def test_the_ends_of_an_interval_are_rounded_once_and_each_in_its_own_scale(ends, text):
    assert Scale(Amount(unit="$")).span(np.array(ends)) == text


def test_a_sampled_interval_keeps_only_the_digits_that_its_error_supports():
    ends = np.array([263e6, 1.949e9])
    assert Unit("$", 2e6).span(ends) == "$260 m to $1.9 bn"
    assert Unit("$", 50e6).span(ends) == "$300 m to $1.9 bn"


@pytest.mark.parametrize(
    ("label", "name"),
    [
        (BUILD.lower(), "build_an_ion_exchange_plant_cost"),
        (CARBON.lower(), "build_granular_activated_carbon_contactors_cost"),
        (BUY.lower(), "buy_treated_water_from_the_neighbouring_cost"),
        ("pay up", "pay_up_cost"),
        (
            "trinkwasseraufbereitungsanlagenerweiterungsbau",
            "trinkwasseraufbereitungsanlagenerweiterungs_cost",
        ),
    ],
)
def test_a_long_name_is_cut_between_words_and_keeps_its_ending(label, name):
    assert free_amount_name(plant(), label, "cost") == name


def test_the_report_has_whole_labels_and_says_what_its_ranges_and_tables_are(qapp, monkeypatch):
    scenario = plant()
    report = Reporter(scenario, ViewState()).report(Contents.whole(scenario, ""))
    titles = [block.title for block in report.blocks if isinstance(block, TitledTable)]
    assert {"Figures: “resin”", "Figures: “damage”"} <= set(titles)

    tree = next(block for block in report.blocks if isinstance(block, Figure))
    assert "lowest, likeliest and highest" in tree.key
    painters = set()
    paint_text = Painter.text

    def noted(painter, *arguments, **keywords):
        painters.add(painter)
        return paint_text(painter, *arguments, **keywords)

    monkeypatch.setattr(Painter, "text", noted)
    pdf_of(report._replace(blocks=[tree]))
    texts = {text for painter in painters for text in painter.texts}
    assert {BUILD, f"✓ {CARBON}", BUY, BURST, "-89; -39; -20", "-50 to -40, evenly"} <= texts


def test_a_belief_with_long_outcomes_is_named_after_the_first():
    scenario = plant(
        PLANT.replace("nodes.main", "nodes.chance").replace('"main"', '"chance"').replace("holds", BUY)
    )
    edits = make_uncertain(Place(scenario, "plant", [2]), 10)
    assert list(apply(scenario, edits).beliefs) == [BURST]
