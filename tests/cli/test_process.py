"""The command as a process, in surroundings that fail it. It never shows a traceback, and never aborts."""

import os
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from sodesk.cli.main import main

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Linux's devices, displays and file names")

COMMAND = [sys.executable, "-m", "sodesk"]
COIN = 'format = 1\n[beliefs.coin]\noutcomes = ["h", "t"]\n'


def sodesk(*words, redirect="", stdout=subprocess.PIPE, **environment):
    shell = ["sh", "-c", f'exec "$@" {redirect}', "sh"]
    return subprocess.run(
        [*shell, *COMMAND, *words],
        stdout=stdout,
        stderr=subprocess.PIPE,
        env={**os.environ, **environment},
        text=True,
        timeout=120,
    )


def test_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"sodesk {version('sodesk')}\n"


@linux_only
def test_ctrl_c_ends_it_in_silence(tmp_path):
    pipe = tmp_path / "slow.toml"
    os.mkfifo(pipe)
    process = subprocess.Popen(
        [*COMMAND, "eval", pipe],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with process, pipe.open("w"):  # opening waits until the command is reading
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == b""
    assert process.returncode == -signal.SIGINT


def test_nothing_slow_loads_before_ctrl_c_is_seen_to():
    code = "import sys, sodesk.cli.main; sys.exit('numpy' in sys.modules or 'pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@linux_only
@pytest.mark.parametrize(
    ("word", "redirect", "cause"),
    [("schema", ">/dev/full", "No space left on device"), ("--help", ">&-", "Bad file descriptor")],
)
def test_output_that_cannot_be_written(word, redirect, cause):
    done = sodesk(word, redirect=redirect)
    assert (done.returncode, done.stderr) == (1, f"sodesk: the output could not be written: {cause}\n")


@linux_only
def test_an_error_with_nowhere_to_go_keeps_its_status_and_stays_out_of_the_output():
    done = sodesk("eval", "no/such.toml", redirect="2>&-")
    assert (done.returncode, done.stdout) == (2, "")


@linux_only
def test_a_reader_that_has_left_is_no_error():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as pipe:
        done = sodesk("--version", stdout=pipe)
    assert (done.returncode, done.stderr) == (0, "")


@linux_only
def test_an_encoding_that_lacks_our_characters_keeps_their_meaning(tmp_path):
    path = tmp_path / "loss.toml"
    tree = '[trees.t]\nroot = "d"\nnodes.d.decision = [{ label = "−5 ± é", value = -5 }]'
    path.write_text(f"format = 1\n{tree}", encoding="utf-8")
    assert r'Choose "-5 +/- \xe9"' in sodesk("eval", path, PYTHONIOENCODING="ascii").stdout


@linux_only
def test_a_dead_display_is_as_no_display(tmp_path):
    unused = next(number for number in range(900, 999) if not Path(f"/tmp/.X11-unix/X{number}").exists())
    displays = {"DISPLAY": f":{unused}", "WAYLAND_DISPLAY": str(tmp_path / "gone")}
    done = sodesk("wildcatter", QT_QPA_PLATFORM="", XDG_RUNTIME_DIR=str(tmp_path), **displays)
    assert done.returncode == 0
    assert "no display" in done.stdout
    assert "its expected value is 22.5." in done.stdout


def commands_on(stem):
    """Each way that a command reads or writes a file."""
    return [
        ["eval", stem],
        ["eval", f"{stem}.toml"],
        ["observe", f"{stem}.csv"],
        ["observe", "flips.csv", "--into", f"{stem}.toml"],
        ["export", f"{stem}.toml", "out.csv"],
        ["export", "coin.toml", f"{stem}.csv"],
    ]


@pytest.fixture
def folder(tmp_path, monkeypatch, prepared):
    monkeypatch.chdir(tmp_path)
    Path("coin.toml").write_text(COIN)
    Path("flips.csv").write_text("h\nt\nh\n")
    for suffix in ("", ".toml", ".csv"):
        Path(f"loop{suffix}").symlink_to(f"loop{suffix}")
    Path("closed").mkdir(mode=0)
    yield
    Path("closed").chmod(0o700)


@linux_only
@pytest.mark.parametrize("stem", ["x" * 300, "loop", "loop/x", "coin.toml/x", "closed/x", "missing/\udcff"])
def test_a_name_that_cannot_be_used_is_refused_in_one_line(folder, capsys, stem):
    if stem == "closed/x" and os.geteuid() == 0:
        pytest.skip("no folder is closed to root")
    for words in commands_on(stem):
        assert main(words) == 2, words
        assert capsys.readouterr().err.count("\n") == 1


@linux_only
def test_a_name_that_is_not_utf_8_is_read_and_written(folder, capsys):
    latin_1 = os.fsdecode("café".encode("latin-1"))
    Path("flips.csv").rename(f"{latin_1}.csv")
    assert main(["observe", f"{latin_1}.csv", "--into", f"{latin_1}.toml"]) == 0
    assert main(["export", f"{latin_1}.toml", f"{latin_1}.html"]) == 0
    assert "After 3 observations" in Path(f"{latin_1}.html").read_text(encoding="utf-8")


@linux_only
def test_an_option_that_is_not_utf_8_is_saved_as_text(folder, capsys):
    assert main(["observe", "flips.csv", "--into", "new.toml", "--belief", "caf\udce9"]) == 0
    assert "caf\ufffd" in Path("new.toml").read_text(encoding="utf-8")
