"""Handouts and homework, read back by other programs. Each answer is worked out again from the student's own sheet."""

import io
import re
import shutil
import subprocess
import zipfile

import openpyxl
import pytest

import sodesk
from sodesk.cli.main import main
from sodesk.files import scenarios
from sodesk.files.disk import ScenarioError
from sodesk.files.roster import file_stems, read_names, typed_names
from sodesk.pages.lessons.homework import Homework
from sodesk.publish.blocks import Figure
from sodesk.publish.handout import step_blocks
from sodesk.scenario.edits import apply
from sodesk.scenario.faults import Fault
from sodesk.scenario.lessons.renames import with_renames_followed
from sodesk.scenario.variables.edits import rename_variable

pytestmark = pytest.mark.usefixtures("prepared")
COIN = {"outcomes": ["heads", "tails"], "observations": [{"heads": 14, "tails": 6}]}
ASKING = {"show": "beliefs.coin", "question": "How likely?", "figure": "{{the probability of “heads”}}"}


def text_of(pdf):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not on the PATH")
    text = subprocess.run(
        ["pdftotext", "-layout", "-", "-"], input=pdf, capture_output=True, check=True
    ).stdout
    return " ".join(text.decode().replace("\f", " <end> ").replace("\N{WORD JOINER}", "").split())


def key_of(archive):
    headings, *rows = openpyxl.load_workbook(io.BytesIO(archive.read("key.xlsx")))["Answers"].iter_rows()
    assert all(cell.data_type != "f" for row in rows for cell in row)
    return [{heading.value: cell.value for heading, cell in zip(headings, row, strict=True)} for row in rows]


def homework(tmp_path, *options):
    assert main(["homework", options[0], str(tmp_path / "out.zip"), *map(str, options[1:])]) == 0
    return zipfile.ZipFile(io.BytesIO((tmp_path / "out.zip").read_bytes()))


def versions(steps, students="abcdefgh", seed=1, vary=(), **sections):
    lesson = {"steps": steps, "vary": dict(vary)}
    scenario = sodesk.from_dict(
        {"format": 1, "beliefs": {"coin": COIN}, **sections, "lessons": {"l": lesson}}
    )
    return list(Homework.of(scenario, "l", seed).versions(students))


def test_the_handout_asks_and_only_the_key_answers(tmp_path):
    out = tmp_path / "out.pdf"
    assert main(["export", "loaded-die", str(out), "--view", "lessons.lesson"]) == 0
    handout = text_of(out.read_bytes())
    assert "☐ B. A little under a half" in handout and "Why?" in handout and "Page 1 of" in handout
    assert "☑" not in handout and "Add one to every face" not in handout and "far too few" not in handout
    assert main(["export", "loaded-die", str(out), "--view", "lessons.lesson", "--key"]) == 0
    key = text_of(out.read_bytes())
    assert "☑ B. A little under a half" in key and "far too few" in key and "Add one to every face" in key


def test_each_answer_in_the_key_is_right_for_the_data_on_that_students_sheet(tmp_path):
    archive = homework(tmp_path, "your-turn", "--count", 12)
    rows = key_of(archive)
    data = set()
    for row in rows:
        sheet = text_of(archive.read(row["File"]))
        rain = int(re.search(r"rained on (\d+) of the last 20", sheet)[1])
        rent = int(re.search(r"rent = (\d+)", sheet)[1])
        assert f"{rain} × “rain”, {20 - rain} × “dry”" in sheet and f"Homework for {row['Student']}" in sheet
        chance = (rain + 1) / 22
        worth = 120 * chance + 10 * (1 - chance) - rent
        assert [row["Step 2"], row["Step 2, from"], row["Step 3"]] == pytest.approx(
            [chance, chance - 0.005, worth]
        )
        assert row["Step 4"] == ("C" if abs(worth) < 1e-9 else "A" if worth > 0 else "B")
        assert f"{chance:.1%}" not in sheet and 30 <= rent <= 70
        data.add((rain, rent))
    assert len(data) == 12 and {"A", "B"} <= {row["Step 4"] for row in rows}


def test_in_one_pdf_each_student_starts_on_a_sheet_of_their_own(tmp_path):
    archive = homework(tmp_path, "two-flips", "--count", 2, "--together")
    pages = text_of(archive.read("everyone.pdf")).split("<end>")
    starts = [number for number, page in enumerate(pages) if "Page 1 of" in page]
    assert len(starts) == 2 and starts[1] % 2 == 0 and "Homework for Student 2" in pages[starts[1]]


@pytest.mark.parametrize(
    "name", [each for each in scenarios.examples() if scenarios.read_example(each).scenario.lessons]
)
def test_every_shipped_lesson_gives_homework_and_keeps_its_fixed_questions(name):
    made = Homework.of(scenarios.read_example(name).scenario, "lesson", 1)
    first, second = made.versions("ab")
    assert first.data != second.data
    for mine, yours in zip(first.tasks, second.tasks, strict=True):
        assert mine is yours or mine.step.follows_data


def test_a_prediction_does_not_show_the_answer_to_the_question_before():
    (version,) = versions([ASKING, {**ASKING, "figure": "{{the count of “tails”}}"}], "a")
    assert not any(isinstance(block, Figure) for step in step_blocks(version.tasks) for block in step.blocks)


def test_a_variable_covers_its_range():
    step = {"show": "beliefs.lean", "question": "How likely?", "figure": "{{the probability of “a”}}"}
    lean = {"outcomes": ["a", "b"], "known": ["p", "1 - p"]}
    made = versions(
        [step],
        list(map(str, range(40))),
        vary={"p": [0.1, 0.9]},
        variables={"p": 0.5},
        beliefs={"lean": lean},
    )
    drawn = [version.tasks[0].slide.question.figure.value for version in made]
    assert 0.1 <= min(drawn) < 0.2 and 0.8 < max(drawn) <= 0.9 and len(set(drawn)) == 40


def test_the_seed_and_the_name_fix_the_data():
    def data(*arguments):
        return [version.data for version in versions([ASKING], *arguments)]

    assert data("abc") == data("abcd")[:3] != data("abc", 2)


def test_a_later_step_adds_to_the_students_earlier_data():
    more = {**ASKING, "edits": [{"at": ["beliefs", "coin", "observations"], "add": ["heads"] * 5}]}
    for version in versions([ASKING, more]):
        first, second = (task.step.subject.scenario.beliefs["coin"].observations for task in version.tasks)
        assert second[:1] == first and len(second) == 6 and sum(first[0].values()) == 20
        assert version.tasks[1].step.asked_over.scenario.beliefs["coin"].observations == first


def test_a_question_quotes_each_students_own_variable_and_follows_its_name():
    for version in Homework.of(sodesk.load("your-turn"), "lesson", 1).versions("abc"):
        task = version.tasks[2]
        assert f"The rent is ${task.step.subject.scenario.variables['rent']} a day" in str(
            task.slide.question.text
        )
    before = sodesk.load("your-turn")
    after = with_renames_followed(before, apply(before, rename_variable(before, "rent", "fee")))
    assert "${{fee}} a day" in after.lessons["lesson"].steps[2].question


def test_a_number_that_holds_for_everyone_may_be_spelt_out():
    step = {**ASKING, "question": "After 20 flips, with a 95% interval, how likely?"}
    assert len(versions([step])) == 8


def test_the_added_question_can_be_worked_by_hand_from_the_sheet():
    run = {"trials": 5, "options": [{"label": "play", "belief": "coin"}]}
    coin = {**COIN, "prior": [3, 2], "values": [1, -1]}
    for version in versions([{"show": "runs.game"}], beliefs={"coin": coin}, runs={"game": run}):
        shared, closing = version.tasks
        heads = int(re.search(r"(\d+) × “heads”", closing.data[0])[1])
        assert shared.is_example and "the weights 3 and 2" in str(closing.slide.question.text)
        assert "“heads”" in str(closing.slide.question.text)
        assert closing.slide.question.figure.value == pytest.approx((heads + 3) / 25)


def test_the_added_question_does_not_name_a_classmate():
    members = {"student 1": COIN, "student 2": COIN}
    for version in versions(
        [{"show": "groups.all"}], beliefs=members, groups={"all": {"members": list(members)}}
    ):
        closing = version.tasks[-1]
        heads = int(re.search(r"(\d+) × “heads”", closing.data[0])[1])
        assert "student" not in f"{closing.data} {closing.slide.question.text}"
        assert closing.slide.question.figure.value == pytest.approx((heads + 1) / 22)


def test_measurements_are_drawn_and_stated():
    amount = {"mean": 100, "sd": 30, "noise": 10, "observations": [90, {"mean": 110, "count": 4}]}
    for version in versions([{"show": "amounts.size"}], "abc", amounts={"size": amount}):
        one, four = map(
            float, re.fullmatch(r".*: (\S+); (\S+) as the mean of 4\.", version.data[-1][0]).groups()
        )
        mean = (100 / 30**2 + (one + 4 * four) / 10**2) / (1 / 30**2 + 5 / 10**2)
        assert version.tasks[-1].slide.question.figure.value == pytest.approx(mean)


@pytest.mark.parametrize(
    ("steps", "vary", "cause"),
    [
        ([{**ASKING, "question": "After 14 heads?"}], {}, "it says 14"),
        ([{**ASKING, "question": "After 14 heads?", "own_data": True}], {}, "it says 14"),
        ([{"show": "beliefs.coin", "text": "It is 68%.", "own_data": True}, ASKING], {}, "it says 68%"),
        ([{**ASKING, "figure": "{{no such}}"}], {}, "no figure “no such”"),
        ([ASKING], {"stake": [1, 2]}, 'no variable "stake"'),
        ([{"text": "Hello"}], {}, "no step has data"),
    ],
)
def test_homework_that_would_be_wrong_is_refused(steps, vary, cause):
    with pytest.raises(Fault, match=cause):
        versions(steps, vary=vary)


def test_a_failure_leaves_the_older_file(tmp_path, capsys):
    (out := tmp_path / "out.zip").write_text("older")
    for options in (
        ["bet", "--count", "2"],
        ["your-turn", "--count", "0"],
        ["your-turn", "--names", str(tmp_path)],
    ):
        assert main(["homework", options[0], str(out), *options[1:]]) == 2
        assert capsys.readouterr().err.count("\n") == 1 and out.read_text() == "older"


@pytest.mark.parametrize(
    "text",
    [
        "Bench One\r\n\r\n  Desk  Two \r\n",
        "1. Bench One\n2) Desk Two",
        "- Bench One\n- Desk Two",
        "Bench One, Desk Two",
        "Bench One; Desk Two;",
        "Class 4b\n\nName\nBench One\nDesk Two",
        "ID,Surname,First name,Email\n7,One,Bench,a@example.org\n,,,\n8,Two,Desk,b@example.org",
        "Class 4b;;\nName;Vorname;Note\nOne;Bench;1,5\nTwo;Desk;2",
        'Student,ID\n"  Points Possible",\nBench One,1\nDesk Two,2',
        "17\tBench\tOne\n18\tDesk\tTwo",
        "Bench One,a@example.org\nDesk Two,b@example.org",
        "Bench One,\nDesk Two,",
        "Bench One <a@example.org>; Desk Two <b@example.org>",
        "Bench One <a@example.org>\nDesk Two <b@example.org>",
    ],
)
def test_names_are_read_as_people_save_them(text, tmp_path):
    (path := tmp_path / "class.csv").write_text(text, "utf-16", newline="")
    assert read_names(path) == typed_names(text) == ["Bench One", "Desk Two"]


def test_a_workbook_and_family_names_first(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Autumn term"], [], ["No.", "Name", "Mark"], [1, "One, Bench", 7], [2, "Two, Desk"]):
        book.active.append(row)
    book.save(tmp_path / "class.xlsx")
    wanted = ["One, Bench", "Two, Desk"]
    assert read_names(tmp_path / "class.xlsx") == wanted
    assert typed_names("One, Bench\nTwo, Desk") == typed_names('"One, Bench"\n"Two, Desk"') == wanted
    assert typed_names("Class 4b:\nOne, Bench\nLast, Desk\nStudent, Test") == ["One, Bench", "Last, Desk"]
    with pytest.raises(ScenarioError, match="at most 1,000"):
        typed_names("\n".join(f"student {i}" for i in range(1001)))


def test_file_names_are_safe_and_differ():
    names = ["../up", "CON", "a/b", "a\\b", "A_B", "...", "é", "e\u0301", "長" * 200, "-rf"]
    stems = ["_up", "_CON", "a_b", "a_b (2)", "A_B (3)", "student", "é", "e\u0301 (2)", "長" * 33, "rf"]
    assert list(file_stems(names)) == stems


def test_namesakes_get_their_own_sheets(tmp_path):
    (path := tmp_path / "class.txt").write_text("bench 1\nbench 1\n")
    archive = homework(tmp_path, "your-turn", "--names", path)
    assert archive.namelist() == ["students/bench 1.pdf", "students/bench 1 (2).pdf", "key.xlsx"]
    assert "Homework for bench 1 (2)" in text_of(archive.read("students/bench 1 (2).pdf"))
