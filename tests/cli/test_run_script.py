"""`./run` in a folder of its own, with stand-ins for Python that log what they are asked to do."""

import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="a bash script")

ROOT = Path(__file__).parents[2]
TOOLS = "bash dirname basename cmp grep sort tee cat cp mkdir rm chmod"

PYTHON = """#!/bin/sh
minor=MINOR
bin=$(dirname "$0")
case "$*" in
  --version) echo "Python 3.$minor.0" ;;
  *find_spec*) [ $minor -ge 11 ] && [ -f "$bin/packages" ] ;;
  *version_info*) [ $minor -ge 11 ] ;;
  "-m venv --clear "*) rm -rf "$4"; mkdir -p "$4/bin"; cp "$0" "$4/bin/python"; echo "venv $minor" >>"$LOG" ;;
  "-m pip "*)
    [ -z "$OFFLINE" ] || exit 1
    printf '#!/bin/sh\\necho "sodesk on 3.%s: $*"\\n' $minor >"$bin/sodesk"
    chmod +x "$bin/sodesk"
    : >"$bin/packages"
    echo pip >>"$LOG" ;;
esac
"""


class Machine:
    def __init__(self, folder):
        self.clone = folder / "my clone"
        self.path = folder / "bin"
        self._log = folder / "log"
        self.clone.mkdir()
        self.path.mkdir()
        for name in ("run", "pyproject.toml"):
            shutil.copy(ROOT / name, self.clone)
        for tool in TOOLS.split():
            (self.path / tool).symlink_to(shutil.which(tool))

    def add_python(self, where, minor):
        where.parent.mkdir(parents=True, exist_ok=True)
        where.write_text(PYTHON.replace("MINOR", str(minor)))
        where.chmod(0o755)

    def run(self, **environment):
        self._log.write_text("")
        environment = {"PATH": str(self.path), "LOG": str(self._log), **environment}
        return subprocess.run(
            [self.clone / "run", "examples"], env=environment, capture_output=True, text=True
        )

    @property
    def steps(self):
        """Those of the last run."""
        return self._log.read_text().splitlines()


@pytest.fixture
def machine(tmp_path):
    machine = Machine(tmp_path)
    machine.add_python(machine.path / "python3", 9)
    return machine


@pytest.fixture
def upgraded(machine):
    machine.add_python(machine.path / "python3.10", 10)
    machine.add_python(machine.path / "python3.12", 12)
    return machine


def test_too_old_a_python_is_named_and_nothing_is_made(machine):
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"]
    done = machine.run()
    assert done.returncode == 1
    assert f"needs Python {needed.removeprefix('>=')} or later, but found Python 3.9.0" in done.stderr
    assert not (machine.clone / ".venv").exists()


def test_a_newer_python_on_the_path_is_used_and_set_up_once(upgraded):
    assert upgraded.run().stdout == "sodesk on 3.12: examples\n"
    assert upgraded.steps == ["venv 12", "pip"]
    assert upgraded.run().stdout == "sodesk on 3.12: examples\n"
    assert upgraded.steps == []


def test_a_venv_that_the_old_python_made_is_made_afresh(upgraded):
    upgraded.add_python(upgraded.clone / ".venv/bin/python", 9)
    assert upgraded.run().stdout == "sodesk on 3.12: examples\n"


@pytest.mark.parametrize("lost", ["python", "sodesk", "packages"])
def test_a_broken_venv_is_made_afresh(upgraded, lost):
    upgraded.run()
    (upgraded.clone / ".venv/bin" / lost).unlink()
    assert upgraded.run().stdout == "sodesk on 3.12: examples\n"
    assert upgraded.steps == ["venv 12", "pip"]


def test_changed_requirements_are_installed_into_the_same_venv(upgraded):
    upgraded.run()
    (upgraded.clone / "pyproject.toml").write_text("# changed")
    upgraded.run()
    assert upgraded.steps == ["pip"]


def test_a_failed_installation_is_tried_again(upgraded):
    assert "could not be installed" in upgraded.run(OFFLINE="yes").stderr
    assert upgraded.run().stdout == "sodesk on 3.12: examples\n"
