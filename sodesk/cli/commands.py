"""Parse the command line and run the command. Qt is imported only to open the window."""

import argparse
import gc
import json
import os
import sys
from collections.abc import Sequence

from sodesk.cli import desktop, export, homework, observe
from sodesk.cli.choosing import add_page_options, chosen_page
from sodesk.cli.status import showing_progress
from sodesk.core import limits
from sodesk.evaluation import DEFAULT_TRIALS, Results, reporting_faults
from sodesk.files import scenarios
from sodesk.files.disk import ScenarioError, readable
from sodesk.pages import summary
from sodesk.scenario.edits import apply, put
from sodesk.scenario.faults import unknown


def _trials(text: str) -> list[int]:
    parts = text.replace(",", " ").split()
    if not parts or not all(
        part.isdecimal() and len(part) <= len(str(limits.SAMPLE_TRIALS)) and int(part) <= limits.SAMPLE_TRIALS
        for part in parts
    ):
        raise argparse.ArgumentTypeError(f"give whole numbers up to {limits.SAMPLE_TRIALS:,}, such as 1,10")
    return [int(part) for part in parts]


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("give NAME=VALUE, such as stake=20")
    return name.strip(), value


def _evaluate(options: argparse.Namespace) -> None:
    source = scenarios.read(options.file)
    for name, _ in options.set:
        if name not in source.scenario.variables:
            raise ScenarioError(
                f"{source.name}: --set: {unknown('variable', name, source.scenario.variables)}"
            )
    scenario = apply(source.scenario, [put(("variables", name), value) for name, value in options.set])
    source.check(scenario)
    if options.view or options.page or options.setting:
        if options.json:
            raise ScenarioError(
                "--json prints the whole scenario, and so takes no --view, --page or --setting"
            )
        chosen = chosen_page(source, options)
        with showing_progress(chosen.address):
            text = str(chosen.compute(scenario, options.setting))
        print(text)
    elif options.json:
        with showing_progress(source.name):
            figures = Results(scenario, options.trials).to_dict()
        print(json.dumps(figures, indent=2))
    else:
        with reporting_faults():
            for done, block in enumerate(summary.blocks(scenario, tuple(options.trials), showing_progress)):
                print(f"\n{block}" if done else block, flush=True)


def _examples(options: argparse.Namespace | None = None) -> None:
    names = scenarios.examples()
    for name in names:
        print(f"{name:{max(map(len, names))}}  {scenarios.read_example(name).scenario.title}")


def _schema(options: argparse.Namespace) -> None:
    from sodesk.files.toml.schema import schema

    print(json.dumps(schema(), indent=2))


def _qt_platforms() -> list[str]:
    """Those on which the window might open, in the order to try them."""
    if chosen := os.environ.get("QT_QPA_PLATFORM"):
        return [chosen]
    if native := {"win32": "windows", "darwin": "cocoa"}.get(sys.platform):
        return [native]
    displays = {"wayland": "WAYLAND_DISPLAY", "xcb": "DISPLAY"}
    return [platform for platform, variable in displays.items() if os.environ.get(variable)]


def _open(options: argparse.Namespace) -> None:
    if platforms := _qt_platforms():
        gc.disable()  # the window collects when it chooses, and so need not while it loads
        from sodesk.gui import app

        if application := app.connect(platforms):
            app.run(application, options.file)
            return
        gc.enable()
    if options.file:
        source = scenarios.read(options.file)
        source.check()
        print("There is no display for the window, so here are the verdicts.\n")
        print(Results(source.scenario).verdicts(details=False))
    else:
        print("There is no display for the window. Try `sodesk eval NAME` with one of these examples.\n")
        _examples()


class _Version(argparse.Action):
    """argparse's own action would have every command look the version up."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"sodesk {version('sodesk')}")
        parser.exit()


def _parser() -> tuple[argparse.ArgumentParser, list[str]]:
    parser = argparse.ArgumentParser(
        prog="sodesk",
        usage="sodesk [FILE | EXAMPLE]\n       sodesk COMMAND ...",
        description="Decide when you are not sure of the probabilities. With no command, open the window.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version and exit")
    commands = parser.add_subparsers(title="commands", prog="sodesk", metavar="")
    command = commands.add_parser("open", help="open the window (the default)")
    command.add_argument("file", nargs="?", metavar="FILE|EXAMPLE")
    command.set_defaults(run=_open)
    command = commands.add_parser("eval", help="print a scenario's verdicts and figures")
    command.add_argument("file", metavar="FILE|EXAMPLE")
    command.add_argument("--json", action="store_true", help="print every figure as one JSON object")
    command.add_argument(
        "--trials", type=_trials, default=DEFAULT_TRIALS, metavar="1,10", help="sample sizes for EVSI"
    )
    command.add_argument(
        "--set", type=_setting, action="append", default=[], metavar="NAME=VALUE", help="change a variable"
    )
    add_page_options(command, "print one page of this item, with its tables")
    command.add_argument(
        "--setting",
        type=_setting,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="change a setting of that page, such as trials=100",
    )
    command.set_defaults(run=_evaluate)
    observe.add_command(
        commands.add_parser("observe", help="count the trials in a table, or add them to a scenario")
    )
    commands.add_parser("examples", help="list the examples that ship").set_defaults(run=_examples)
    export.add_command(commands.add_parser("export", help="write a report, a picture or its numbers"))
    homework.add_command(
        commands.add_parser("homework", help="write a lesson's version for each student, and the key")
    )
    commands.add_parser("schema", help="print a JSON Schema of the file format").set_defaults(run=_schema)
    commands.add_parser("desktop", help="add sodesk to a Linux desktop's menu").set_defaults(
        run=desktop.install
    )
    return parser, list(commands.choices)


def _as_text(option: object) -> object:
    """Bytes that are not UTF-8 may name a file, but nothing that is saved in one."""
    if isinstance(option, list):
        return [_as_text(item) for item in option]
    return readable(option) if isinstance(option, str) else option


def run(words: Sequence[str]) -> None:
    """Raises ScenarioError for bad input. With no command, the words are those of `open`."""
    parser, commands = _parser()
    if not words or words[0] not in (*commands, "-h", "--help", "--version"):
        words = ["open", *words]
    options = parser.parse_args(words)
    for key, value in vars(options).items():
        if key != "file":
            setattr(options, key, _as_text(value))
    options.run(options)
