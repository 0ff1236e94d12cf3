"""Pages as Python and the command give them."""

import base64
import re
import subprocess
import sys
import xml.etree.ElementTree as ET

import numpy as np
import pytest

import sodesk
from sodesk.cli.main import main
from sodesk.pages.catalogue import SECTIONS, kind_of
from sodesk.pages.pin import compared

RELEASED = {
    "beliefs": {
        "Odds": "estimate",
        "Prior": "prior",
        "Timeline": "timeline",
        "Hidden die": "hidden-die",
        "Next trials": "predict",
        "Calculus": "calculus",
        "Why not k/m?": "estimators",
    },
    "trees": {
        "Tree": "tree",
        "Fold back": "fold-back",
        "Policy": "policy",
        "Sensitivity": "sensitivity",
        "Information": "information",
        "Regions": "regions",
        "Trials to buy": "sample-size",
        "Test or decide": "stopping",
    },
    "searches": {"Search": "search", "Time allowed": "time-allowed"},
    "runs": {
        "Outcome": "outcome",
        "Unfolding": "over-time",
        "Preference map": "preference-map",
        "Living with it": "switching",
        "Bandit": "bandit",
    },
    "plans": {
        "Plan": "plan",
        "Describe": "describe",
        "First order": "first-order",
        "Facts": "facts",
        "Information": "information",
        "Another agent": "other-agent",
    },
}
"""The names that the first release saved and took after `--page`, and the ids that now stand for them."""

EVERY_PAGE = """
import sys
import sodesk
from sodesk.files import scenarios
from sodesk.pages.catalogue import addresses
from tests.cells import assert_numbers_are_kept

for example in scenarios.examples():
    results = sodesk.evaluate(sodesk.load(example))
    distinct = {repr(results.scenario.section(a.partition(".")[0])[a.partition(".")[2]]): a for a in addresses(results.scenario)}
    for item in distinct.values():
        for name in results.pages(item):
            page = results.page(item, name)
            assert page.verdict and "⚠" not in repr(page).split("\\n")[0], (example, item, name)
            assert all(len(row) == len(table.headings) for table in page.tables.values() for row in table.rows)
            assert_numbers_are_kept(page)
            print(item.partition(".")[0], name, type(page).__name__ == "Blocked")
assert not [module for module in sys.modules if module.startswith(("PySide6", "pyqtgraph"))]
"""


def python(code):
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=_no_display())
    assert run.returncode == 0, run.stderr
    return run.stdout


def _no_display():
    import os

    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return {**{key: value for key, value in os.environ.items() if key not in hidden}, "PYTHONUTF8": "1"}


def test_every_page_of_every_example_gives_its_verdict_with_no_qt():
    answered = {tuple(line.split()[:2]) for line in python(EVERY_PAGE).splitlines() if line.endswith("False")}
    assert answered == {(section, page.id) for section in SECTIONS for page in kind_of(section).pages}


@pytest.mark.parametrize("section", RELEASED)
def test_released_page_names_and_ids_still_find_their_pages(section):
    for title, page_id in RELEASED[section].items():
        assert kind_of(section).left_on({"page": title}).id == kind_of(section).named(page_id).id == page_id


def test_a_page_draws_itself_with_no_display():
    svg = python("import sodesk; print(sodesk.evaluate(sodesk.load('bet')).page('trees.bet', 'tree').svg())")
    texts = " ".join(each.text or "" for each in ET.fromstring(svg).findall(".//{*}text"))
    assert "Choose “pass”" in texts and "✓ pass" in texts


def coin(**belief):
    return sodesk.evaluate(
        sodesk.from_dict({"format": 1, "beliefs": {"c": {"outcomes": ["<b>", "t"], **belief}}})
    )


def test_settings_are_keyword_arguments():
    # Under a flat prior every count from 0 to 39 is equally likely.
    predicted = coin().page("beliefs.c", "predict", trials=np.int64(39))
    assert "19.5 times" in predicted.headline and "0 to 38" in predicted.detail
    with pytest.raises(ValueError, match='did you mean "trials"'):
        coin().page("beliefs.c", "predict", trails=3)
    with pytest.raises(ValueError, match="trials"):
        coin().page("beliefs.c", "predict", trials="many")
    with pytest.raises(KeyError, match='did you mean "predict"'):
        coin().page("beliefs.c", "predikt")
    with pytest.raises(KeyError, match=r'did you mean "beliefs\.c"'):
        coin().pages("belief.c")


JUNK = ["text", -3, 1e300, float("nan"), True, [], ["a", 1], [[1]], {"a": [None]}]


@pytest.mark.parametrize("section", SECTIONS)
def test_a_saved_setting_that_makes_no_sense_gives_way(section):
    examples = {
        "beliefs": "deliveries",
        "trees": "bet",
        "searches": "long-shot",
        "runs": "ruin",
        "plans": "delivery",
        "groups": "tacks",
        "amounts": "launch",
    }
    scenario = sodesk.load(examples.get(section, "casinos"))
    item = next(iter(scenario.section(section)))
    for page_type in kind_of(section).pages:
        keys = [name.replace("_", " ") for name in page_type.settings.model_fields]
        read = [page_type.settings.saved(dict.fromkeys(keys, junk)) for junk in JUNK]
        distinct = {repr(settings): settings for settings in read}
        for settings in distinct.values():
            assert page_type.compute(scenario, item, settings).verdict, (page_type.id, settings)


def test_a_notebook_shows_names_as_text(prepared):
    html = coin().page("beliefs.c")._repr_html_()
    assert "“&lt;b&gt;”" in html and "“<b>”" not in html
    picture = base64.b64decode(re.search(r'image/svg\+xml;base64,([^"]+)', html)[1])
    assert any("<b>" in (each.text or "") for each in ET.fromstring(picture).findall(".//{*}text"))


def test_the_command_prints_a_page_as_it_was_left(capsys):
    assert main(["eval", "wildcatter", "--view", "trees.tested", "--page", "policy"]) == 0
    page = sodesk.evaluate(sodesk.load("wildcatter")).page("trees.tested", "policy")
    printed = capsys.readouterr().out
    assert printed.startswith(page.verdict)
    assert all(cell in printed for table in page.tables.values() for row in table.rows for cell in row)
    assert main(["eval", "bet", "--view", "trees.bet", "--page", "size"]) == 2
    assert "sample-size" in capsys.readouterr().err


def sure(value):
    nodes = {"r": {"decision": [{"label": "a", "value": value}, {"label": "b", "value": 1000}]}}
    scenario = sodesk.from_dict({"format": 1, "trees": {"t": {"root": "r", "nodes": nodes}}})
    return sodesk.evaluate(scenario).page("trees.t")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (1234.4, 1234.6, "1,234.4 → 1,234.6 [+0.2]"),
        (1234.6, 1234.61, "1,234.60 → 1,234.61 [+0.01]"),
        (2e9, 2e9 - 5, "2,000,000,000 → 1,999,999,995 [-5]"),
        (4.63e9, 4.71e9, "4.63 bn → 4.71 bn [+80 m]"),
        (1001, 999, "When pinned: Choose “a”"),
        (1001, 1001, "Pinned. Change something"),
    ],
)
def test_a_pin_compares_figures_and_not_their_rounded_texts(old, new, said):
    assert said in compared(sure(old), sure(new))


def test_a_pin_keeps_the_digits_of_tiny_figures():
    old, new = (sodesk.Page(verdict="It is small.", figures={"it": value}) for value in (2e-9, 2e-10))
    assert compared(old, new) == "Since the pin: it 2.00e-9 → 2.0e-10 [-1.8e-9]."
