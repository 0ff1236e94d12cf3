"""The README and the manual are true: their commands, code and files run, and what they name exists."""

import importlib
import re
import shlex
import sys
from functools import reduce
from pathlib import Path
from types import ModuleType

import pytest

import sodesk
from sodesk.cli.main import main
from sodesk.core import limits
from sodesk.files import scenarios

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
TEXT = "\n".join(PAGES.values())


def blocks(language, text=TEXT):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)


@pytest.mark.parametrize("command", sorted(set(re.findall(r"^    sodesk (\w.*)", TEXT, re.M))))
def test_commands_run(command, prepared, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("rolls.csv").write_text("student,roll\nA,3\nB,6\nA,3\n")
    assert main(words := shlex.split(command, comments=True)) == 0
    assert Path(words[2]).stat().st_size if words[0] == "export" else capsys.readouterr().out


@pytest.mark.parametrize("code", blocks("python"))
def test_python_runs(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out


def test_the_formats_examples_are_together_one_scenario(tmp_path):
    (path := tmp_path / "all.toml").write_text("\n".join(["format = 1", *blocks("toml")]), "utf-8")
    results = sodesk.evaluate(sodesk.load(path)).to_dict()
    assert all(results[section] for section in ("beliefs", "trees", "searches", "runs", "plans"))
    assert results["beliefs"]["train"]["mean"] == pytest.approx([11 / 14, 3 / 14])
    assert results["trees"]["trip"]["options"]["taxi"]["value"] == pytest.approx(-30 - 0.05 * 60)


def test_the_quoted_error_is_the_real_one(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("class.toml").write_text(
        'format = 1\n\n[beliefs.coin]\noutcomes = ["heads", "tails"]\nprior = [1, 1]\nobservations = ["tails", "haeds"]'
    )
    assert main(["eval", "class.toml"]) == 2
    assert f"    {capsys.readouterr().err}" in TEXT


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for page, text in PAGES.items():
        for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            assert (target := (page.parent / file).resolve() if file else page).exists(), (page, file)
            if heading:
                assert heading in [
                    each.lower().replace(" ", "-") for each in re.findall(r"^#+ (.*)", PAGES[target], re.M)
                ], (page, heading)
        assert page.name == "README.md" or f"(docs/{page.name})" in PAGES[ROOT / "README.md"]


def test_the_windows_manual_has_the_readmes_pages_in_its_order():
    from sodesk.gui.shell.help import CONTENTS, JOBS

    listed = dict(re.findall(r"^\| \[(.*?)\]\(docs/(\w+)\.md\)", PAGES[ROOT / "README.md"], re.M))
    assert tuple(listed.values()) == CONTENTS
    assert all(PAGES[ROOT / f"docs/{page}.md"].startswith(f"# {title}\n") for title, page in listed.items())
    titles = {title.casefold(): page for title, page in listed.items()}
    assert [titles[entry.replace("&", "").casefold()] for entry in JOBS.values()] == list(JOBS)


def test_the_methods_name_real_functions_and_pages():
    from sodesk.pages.catalogue import SECTIONS, kind_of

    pages = {page.title for section in SECTIONS for page in kind_of(section).pages}
    table = PAGES[ROOT / "docs/methods.md"].split("\n## ")[0]
    names = re.findall(r"`([a-z_/]+)\.([\w.]+)`", table)
    assert len(names) > 20
    for module, name in names:
        found = importlib.import_module(f"sodesk.core.{module.replace('/', '.')}")
        assert callable(reduce(getattr, name.split("."), found))
    assert set(re.findall(r"\*([^*]+)\*", table)) <= pages


def test_the_tour_names_real_examples():
    titles = {scenarios.read_example(name).scenario.title for name in scenarios.examples()}
    named = re.findall(r"^\d\. \*\*(.*?)\.?\*\*", PAGES[ROOT / "docs/tour.md"], re.M)
    assert named and set(named) <= titles


def test_every_limit_is_stated():
    table = PAGES[ROOT / "docs/format.md"].split("## Limits")[1]
    for name in filter(str.isupper, vars(limits)):
        n = getattr(limits, name)
        spellings = f"{n:,}", f"{n:.0e}".replace("+", ""), f"{n / 1e6:g} million", f"{n / 1e6:g} MB"
        assert any(re.search(rf"(?<![\d,]){text}(?![\d]|,\d)", table) for text in spellings), name


def test_every_page_and_setting_is_listed():
    from sodesk.pages.catalogue import SECTIONS, kind_of

    wanted = []
    for page in (page for section in SECTIONS for page in kind_of(section).pages):
        wanted.append(f"| `{page.id}` | {page.title} |")
        wanted += [f"`{name}`" for name in page.settings.model_fields if not name.startswith("held_")]
    missing = [each for each in wanted if each not in PAGES[ROOT / "docs/pages.md"]]
    assert not missing, "docs/pages.md does not list these"


def test_every_key_is_named():
    from sodesk.scenario.models import Scenario

    text = PAGES[ROOT / "docs/format.md"]
    code = [*blocks("toml", text), *re.findall(r"`([^`\n]+)`", text)]
    named = set(re.findall(r"\w+", " ".join(code)))
    schema = Scenario.model_json_schema()
    keys = {key for model in [schema, *schema["$defs"].values()] for key in model.get("properties", ())}
    assert len(keys) > 50
    assert not keys - named, "docs/format.md does not name these"


def test_the_architecture_names_real_files():
    named = re.findall(r"`((?:\w+/)+(?:\w+\.py)?)`", PAGES[ROOT / "docs/architecture.md"])
    missing = [name for name in named if not (ROOT / "sodesk" / name).exists() and not (ROOT / name).exists()]
    assert len(named) > 20
    assert missing == ["sodesk/pages/beliefs/threshold.py", "sodesk/gui/beliefs/views/threshold.py"]


def add_the_architectures_page(monkeypatch):
    from sodesk.pages.beliefs.kind import KIND

    module = ModuleType("sodesk.pages.beliefs.threshold")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    exec(blocks("py")[0], vars(module))
    monkeypatch.setitem(vars(KIND), "pages", [*KIND.pages, module.THRESHOLD])


def test_the_page_that_the_architecture_adds_reaches_the_window_and_python(user, monkeypatch):
    from sodesk.gui.widgets.grid import Grid
    from tests.driver import cells

    add_the_architectures_page(monkeypatch)
    # The coin's posterior is Beta(2, 2), with the distribution function 3p^2 - 2p^3.
    page = sodesk.evaluate(sodesk.load("bet")).page("beliefs.coin", "threshold", threshold=0.25)
    assert list(page.figures.values()) == pytest.approx([27 / 32])
    user.open("bet")
    user.select("coin")
    view = user.turn_to("Threshold")
    assert user.verdict.startswith("It is 50% sure") and "threshold" in user.canvases()[0].texts()
    assert cells(view.findChild(Grid))[0] == ["heads", "50%"]


def test_the_control_that_the_architecture_adds_changes_the_page(user, monkeypatch):
    from sodesk.gui.beliefs.workspace import BeliefWorkspace

    add_the_architectures_page(monkeypatch)
    module = {}
    exec(blocks("py")[1], module)
    monkeypatch.setattr(BeliefWorkspace, "VIEWS", (*BeliefWorkspace.VIEWS, module["ThresholdView"]))
    user.open("bet")
    user.select("coin")
    view = user.turn_to("Threshold")
    user.type_into(view.threshold, "1/4")
    assert user.verdict.startswith("It is 84% sure")  # 27/32
    user.type_into(view.threshold, "a quarter")
    assert user.verdict.startswith("It is 84% sure")
    assert view.threshold.text() == "0.25"
