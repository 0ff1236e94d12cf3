import json
import subprocess
import sys

import pytest

import sodesk
from sodesk.cli.main import main
from sodesk.files import scenarios


def run(capsys, *words):
    status = main(words)
    return status, *capsys.readouterr()


def test_eval_prints_verdicts(capsys):
    status, out, _ = run(capsys, "eval", "deliveries")
    assert status == 0
    assert "on time: 53.3% (95% credible interval 29% to 77%)" in out
    assert "Choose “switch”: its expected value is 5.33." in out and "“keep”, at 4.00." in out


def test_json_is_what_python_gives(capsys):
    found = json.loads(run(capsys, "eval", "pilot", "--json", "--trials", "2")[1])
    assert found == sodesk.evaluate(sodesk.load("pilot"), [2]).to_dict()


def test_set_changes_derived_variables_too(capsys):
    found = json.loads(run(capsys, "eval", "bet", "--json", "--set", "stake=100")[1])
    assert found["trees"]["bet"]["options"]["heads"]["value"] == pytest.approx(-5)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["bet", "--set", "steak=1"], 'did you mean "stake"'),
        (["bet", "--set", "stake=1/0"], "not finite"),
        (["modulse"], 'did you mean "modules"'),
        (["no/such.toml"], "No such file"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(capsys, words, message):
    status, out, error = run(capsys, "eval", *words)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert message in error


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"format = 99", "newer sodesk"), (b"", "format = 1"), ("format = 1".encode("utf-16"), "UTF-8")],
)
def test_files_that_cannot_be_read(capsys, tmp_path, data, message):
    (tmp_path / "x.toml").write_bytes(data)
    status, _, error = run(capsys, "eval", str(tmp_path / "x.toml"))
    assert status == 2 and "x.toml" in error and message in error


def test_examples_lists_what_ships(capsys):
    assert [line.split()[0] for line in run(capsys, "examples")[1].splitlines()] == list(scenarios.examples())


def test_without_a_display_the_verdicts_are_printed(capsys, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    status, out, _ = run(capsys, "wildcatter")
    assert status == 0 and "no display" in out.splitlines()[0] and "its expected value is 22.5." in out


def test_python_needs_no_qt_and_works_from_any_folder(tmp_path):
    code = "import sys, sodesk; print(sodesk.evaluate(sodesk.load('bet')).get('trees', 'bet', 'best'), 'PySide6' in sys.modules)"
    assert (
        subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True).stdout
        == "['pass'] False\n"
    )


def test_get_computes_only_what_is_asked(monkeypatch):
    monkeypatch.setattr("sodesk.core.information.perfect.evppi", None)
    assert sodesk.evaluate(sodesk.load("pilot")).get("trees", "launch", "evsi", "demand", 1)[
        "value"
    ] == pytest.approx(2)
