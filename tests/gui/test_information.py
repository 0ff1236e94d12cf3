import threading

from sodesk.core import progress
from tests.driver import cells


def test_the_ranking_and_the_constant_gain(user):
    user.open("bet")
    page = user.turn_to("Worth finding out")
    assert user.verdict.startswith("Knowing the true probabilities of “coin” is worth $3.08.")
    assert user.verdict.endswith("Knowing its next outcome is worth $9.")
    assert "is better 92% of the time" in page.gain.texts()  # Beta(2, 2) beyond 9/19 and 10/19
    user.click(page.constant.on)
    assert "is worth $92.11." in user.verdict and user.verdict.endswith("outcome is worth $100.")


def test_fixed_nodes_that_are_one_event_are_foreseen_together(user):
    user.keys(
        "<Ctrl+N><Ctrl+T><Right>cup<Tab><Tab>10<Tab>down<Return><Left><Down>cdown<Tab><Tab>8<Tab>up<Return>"
    )
    user.turn_to("Worth finding out")
    assert "“up or down” before you choose is worth 4." in user.verdict
    assert [text for text in user.page.ranking.texts() if text.startswith("◆")] == ["◆ 4"]


def test_regions_follow_the_observations(user):
    user.open("deliveries")
    user.select("courier")
    page = user.turn_to("Regions")
    assert {"switch 79%", "keep 21%"} <= set(page.canvas.texts())
    user.press("333")
    assert user.verdict.startswith("“keep” is 67% likely to stay best once")
    user.open("suppliers")
    assert any(text.startswith("b ") for text in user.turn_to("Regions").canvas.texts())


def test_how_many_trials_to_buy(user):
    user.open("bet")
    page = user.turn_to("Plan a study")
    assert cells(page.one)[0] == ["heads", "50%", "heads", "$1.40", "$1.40"]
    user.type_into(page.costs["trial_cost"], "1")
    assert user.verdict == (
        "Buy 1 observation of “coin”, for a net gain of $0.40.\nThe value of that sample (EVSI) is $1.40, and it costs $1. "
        "One observation, or trial, is one more case seen to be “heads” or “tails”."
    )
    user.type_into(page.costs["fixed_cost"], "1")
    assert user.verdict.startswith("Buy no observations")
    user.type_into(page.costs["decisions"], "100")
    assert user.verdict.startswith("Buy 22 observations") and "it costs $23" in user.verdict
    user.open("ab-test")
    assert "of each in “both pages”" in user.verdict
    user.type_cell(page.studies, 1, 0, "again")
    assert cells(page.studies)[1] == ["again", "A, B"]


def test_testing_on_can_pay_when_one_trial_is_worth_nothing(user):
    page = user.open("friends-coin").page
    assert user.verdict.startswith("Keep testing") and user.verdict.endswith("One trial alone is worth $0.")
    user.press("2222")
    assert user.verdict.startswith("Stop testing") and "Choose “pass”" in user.verdict
    assert len(next(mark for mark in page.canvas.scene.marks if type(mark).__name__ == "Dots").x) == 6


def test_long_work_reports_and_is_dropped(user, qtbot):
    user.open("coin")
    worker, shown, ended = user.window.scenario_view.worker, [], threading.Event()

    def endless():
        try:
            while not ended.wait(0.002):
                progress.report(0.5, "so far")
        finally:
            ended.set()

    worker.request(endless, lambda outcome: shown.append(outcome.result()))
    qtbot.waitUntil(lambda: bool(shown) and user.window.scenario_view.progress.value() == 50)
    user.press("1")
    assert ended.is_set() and set(shown) == {"so far"} and not user.window.scenario_view.progress.isVisible()
