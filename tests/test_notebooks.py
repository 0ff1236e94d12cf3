"""sodesk in a notebook: what shows itself, sweeps, pandas, each public name's example, and the manual's notebook."""

import doctest
import inspect
import re
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from scipy import stats

import sodesk

NASTY = "<img src=x onerror=alert(1)> $a$"
FOR_THE_WINDOW = {"prepare"}


def public_things():
    for name in sodesk.__all__:
        thing = getattr(sodesk, name)
        yield thing
        if inspect.isclass(thing):
            methods = (
                each.fget if isinstance(each, property) else each
                for key, each in vars(thing).items()
                if not key.startswith(("_", "model_", *FOR_THE_WINDOW))
            )
            yield from filter(inspect.isfunction, methods)


@pytest.mark.parametrize("thing", list(public_things()), ids=lambda thing: thing.__qualname__)
def test_each_public_name_has_an_example_that_runs(thing, prepared, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(thing), {}, thing.__qualname__, None, 0)
    outcome = doctest.DocTestRunner().run(example)
    assert outcome.attempted and not outcome.failed


def test_the_package_says_that_it_is_typed():
    assert Path(sodesk.__file__).with_name("py.typed").is_file()


def test_everything_shows_itself_and_a_users_text_stays_text(prepared):
    scenario = sodesk.from_dict({"format": 1, "title": NASTY})
    scenario = scenario.with_item(f"beliefs.{NASTY}", outcomes=[NASTY, "b"], observations=["b"], note=NASTY)
    results = sodesk.evaluate(scenario)
    page = results.page(f"beliefs.{NASTY}", "fair")
    swept = sodesk.sweep(scenario, f"beliefs.{NASTY}", {})
    for thing in (scenario, results, page, *page.tables.values(), swept):
        html = thing._repr_html_()
        assert "&lt;img src=x" in html and "<img src=x" not in html and "mathjax_ignore" in html
        assert NASTY in str(thing)
    assert "data:image/svg+xml" in page._repr_html_()


def test_a_page_with_no_answer_says_why():
    page = sodesk.evaluate(sodesk.load("bet")).page("trees.bet", "cost-effect")
    assert page.problem[:20] in page._repr_html_()


def test_a_grid_of_inputs_gives_arrays_that_pandas_takes():
    inputs = {"stake": np.array([1.0, 10.0]), "prize": pd.Series([4, 20, 30])}
    frame = pd.DataFrame(sodesk.sweep(sodesk.load("bet"), "trees.bet", inputs))
    assert frame["prize"].tolist() == [4, 20, 30] * 2
    assert frame["options.heads"].to_numpy() == pytest.approx(frame["prize"] / 2 - frame["stake"])
    assert frame["best"].tolist()[3:] == ["pass", "heads, tails, pass", "heads, tails"]


def test_any_key_can_be_swept_and_lists_are_by_outcome():
    path = ("beliefs", "coin", "prior", 0)
    scenario = sodesk.load("bet").with_item("beliefs.coin", prior=[1, 1])
    swept = sodesk.sweep(scenario, "beliefs.coin", {path: [1, 7]})
    assert swept["mean.heads"] == pytest.approx([2 / 4, 8 / 10])
    assert swept["interval95.tails.high"] == pytest.approx(stats.beta(2, [2, 8]).ppf(0.975))


@pytest.mark.parametrize(
    ("inputs", "figures", "error", "cause"),
    [
        ({"steak": [1]}, None, KeyError, 'did you mean "stake"'),
        ({("trees", "none", "start"): [1]}, None, KeyError, "nothing to change"),
        ({"stake": [1]}, "evpy", KeyError, "evpy"),
        ({"stake": [1, "1/0"]}, None, sodesk.ScenarioError, "with stake = 1/0"),
        ({("trees", "bet", "strat"): [1]}, None, sodesk.ScenarioError, 'did you mean "start"'),
    ],
)
def test_a_bad_sweep_says_what_is_wrong(inputs, figures, error, cause):
    with pytest.raises(error, match=cause):
        sodesk.sweep(sodesk.load("bet"), "trees.bet", inputs, figures)


def test_observations_come_from_pandas():
    scenario = sodesk.from_dict({"format": 1}).with_item("beliefs.die", outcomes=range(1, 4))
    throws = pd.Series([3, 3, 1])
    for data in (throws, throws.to_numpy(), throws.value_counts(), throws.value_counts().to_dict()):
        counted = sodesk.evaluate(scenario.with_observations("beliefs.die", data))
        assert counted.get("beliefs", "die", "counts") == [1, 0, 2]
    with pytest.raises(sodesk.ScenarioError, match='no outcome "7"'):
        scenario.with_observations("beliefs.die", [7])


def test_the_manuals_notebook_runs_in_jupyter(tmp_path):
    notebook = nbformat.read(Path(__file__).parents[1] / "docs/checkout.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert all("text/html" in output.get("data", {}) for output in outputs)
    html = " ".join(output["data"]["text/html"] for output in outputs)
    conversion = stats.beta(2 + 20, 48 + 380)
    evpi = conversion.expect(lambda p: 200_000 - (5e6 * p - 30_000), ub=230_000 / 5e6)
    assert f"${5e6 * conversion.mean() - 30_000:,.0f}" in html
    assert re.search(rf"is worth \${evpi:,.0f}\.", html)
    assert sodesk.load(tmp_path / "checkout.toml").title == "The new checkout"
