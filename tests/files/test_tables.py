"""Tables as forms, pivot tables, R, pandas and classrooms make them."""

import json
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from sodesk.cli.main import main
from sodesk.files import scenarios
from sodesk.files.tables import Request, Sheet, Table, TableError, count_trials, read_sheets
from sodesk.files.tables.preview import guess_roles
from tests.files.test_observations import counts, read, totals

SAMPLES = Path(__file__).parents[1] / "faults" / "tables"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())
RED_GREEN = {"counts": ["red", "green"]}
BAGS = "bag,red,green\n1,3,5\n2,4,2\n3,1,5\n"


@pytest.mark.parametrize("name", EXPECTED)
def test_the_command_counts_each_sample(name, capsys):
    case = EXPECTED[name]
    status = main(["observe", str(SAMPLES / name), "--json", *case["options"]])
    printed = capsys.readouterr()
    if "refuse" in case:
        assert status == 2 and case["refuse"] in printed.err
        return
    beliefs = json.loads(printed.out)["beliefs"]
    found = {key: dict(zip(each["outcomes"], each["counts"], strict=True)) for key, each in beliefs.items()}
    assert (found if "--by" in case["options"] else next(iter(found.values()))) == case["counts"]


@pytest.mark.parametrize(
    "footer",
    [
        "Total,8,12\nExpected,10,10\nDifference,-2,2\nChi squared,0.4,0.4",
        "TOTAL:,8,12\n\n% of all,40%,60%",
        "Class total,8,12\nout of 100,40,60",
        ",8,12\n,40,60\n,10,10",
        "Percent,40,60",
        ",40,60",
        ",40%,60%",
        ",0.4,0.6",
        "Expected count,10,10",
        "Mean,2.67,4\nSD,1.5,1.7",
        "Total,8,12\n\nExpected\n1,4,6\n2,4,6\nTotal,8,12",
        "Total,9,12\nPercent,43,57",
        ",8,12\nodds,2,3\n,0.4,0.6",
        "Total,8,12\n\nExpected counts\nbag,red,green\n1,4,4\n2,3,3\n3,3,3\nTotal,10,10",
        "Total,8,12\nbag 1 was spilt and refilled by the teacher",
    ],
)
def test_the_data_ends_at_a_total(footer):
    data = read(BAGS + footer, **RED_GREEN)
    assert totals(data) == {"data": {"red": 8, "green": 12}}
    assert any("left out row" in notice for notice in data.notices)


@pytest.mark.parametrize(
    "more",
    [
        "Total,8,12\n,40,60\n\nClass B\nbag,red,green\n1,2,2\n2,0,6",
        "Total,8,12\n4,2,2\n5,0,6\nTotal,2,8\nGrand total,10,20\n,33,67",
        "Subtotal,8,12\n4,2,2\n5,0,6",
        "North Total,8,12\n4,2,2\n5,0,6\nSouth Total,2,8\nGrand Total,10,20",
        "North Total,8,12\n4,2,8\nSouth Total,2,8\nGrand Total,10,20",
    ],
)
def test_the_data_goes_on_under_new_headings_or_up_to_another_total(more):
    assert counts(BAGS + more, **RED_GREEN) == {"red": 10, "green": 20}


def test_a_total_at_the_top_ends_nothing():
    assert counts("bag,red,green\nTotal,7,7\n1,3,5\n2,4,2", **RED_GREEN) == {"red": 7, "green": 7}


def test_many_rows_below_a_total_are_asked_about():
    text = BAGS + "Total,8,12\n" + "".join(f"{i},1,{i}\n" for i in range(20))
    with pytest.raises(TableError, match=r"row 5 is a total, but rows 6, .* and 15 more below it"):
        read(text, **RED_GREEN)
    assert counts(text, **RED_GREEN, ticks={4: False}) == {"red": 28, "green": 202}


def test_ticks_overrule_the_rules():
    assert counts(BAGS + "Mean,1,1", **RED_GREEN, ticks={1: False, 4: True}) == {"red": 6, "green": 8}


ROLLS = "who,roll\nAnn,3\nBo,5\nCy,3\n"
TALLY = {"columns": ["face"], "counts": ["n"]}
CYCLE = {"columns": ["Cycle"]}


@pytest.mark.parametrize(
    ("text", "asked", "wanted"),
    [
        (ROLLS + "Total,11\nThrees,2\nFives,1", {"columns": ["roll"]}, {"3": 2, "5": 1}),
        (ROLLS + ",11", {"columns": ["roll"]}, {"3": 2, "5": 1}),
        ("x\n1\n2\n1", {}, {"1": 2, "2": 1}),
        ("face,n\nred,4\nblue,6\nTotal,10\nMean,5", TALLY, {"red": 4, "blue": 6}),
        ("H\nT\nH\nTotal", {}, {"H": 2, "T": 1}),
        ("H\nT\nT", {}, {"H": 1, "T": 2}),
        ("Win\n1\n0\n1", {}, {"1": 2, "0": 1}),
        ("x\nH\nT\nH", {"outcomes": ["H", "T"]}, {"H": 2, "T": 1}),
        ("HTTH,HHTT", {}, {"H": 4, "T": 4}),
        ("who,red,green\nAnn,1,2\nBo,3,4\nAverage,2,3\nCy,2,2\nDi,2,4", RED_GREEN, {"red": 8, "green": 12}),
        ("who,roll\nAnn,3\nMax,5\nCy,3\nAverage,4", {"columns": ["roll"]}, {"3": 2, "5": 1}),
        ("face,n\n1,4\n2,6\nMean,5", TALLY, {"1": 4, "2": 6}),
        ("face,n\nred,4\nblue,5\nMean,4.5", TALLY, {"red": 4, "blue": 5}),
        ("face,n\nred,4\nblue,6\nMean,5", TALLY | {"outcomes": ["red", "blue"]}, {"red": 4, "blue": 6}),
        ("face,n\ngood,4\naverage,6\npoor,5", TALLY, {"good": 4, "average": 6, "poor": 5}),
        ("face,n\ngood,4\naverage,6", TALLY | {"outcomes": ["good", "average"]}, {"good": 4, "average": 6}),
        ("no,toss\n1,H\n2,T\n3,H\nTotal heads,2", {"columns": ["toss"]}, {"H": 2, "T": 1}),
        ("id,loss\n1,partial\n2,total\n3,none\n4,total\n5,none", {"columns": ["loss"]}, {"partial": 1, "total": 2, "none": 2}),
        ("id,loss\n1,partial\n2,total\n3,none", {"columns": ["loss"]}, {"partial": 1, "total": 1, "none": 1}),
        ("g,x\nA,1\nA,0\nA total,1\nB,1\nB,1\nB total,2\nGrand Total,3", {"columns": ["x"]}, {"1": 3, "0": 1}),
        ("id,x,note\n1,1,\n2,2,\n3,3,all good\n4,1,", {"columns": ["x"]}, {"1": 2, "2": 1, "3": 1}),
        ("who,red,green\nAnn,8,0\nBo,0,12\nAll,8,12", RED_GREEN, {"red": 8, "green": 12}),
        ("H,T\nT,H", {}, {"H": 2, "T": 2}),
        # Forms
        ('Start,Cycle\nStart Date,Do you cycle?\n"{""ImportId"":""a""}","{""ImportId"":""b""}"\n2024-01-02,Yes\n2024-01-03,No\n2024-01-03,No', CYCLE, {"Yes": 1, "No": 2}),
        ("Name,Cycle\n,Response\nAnn,Yes\nBo,No", CYCLE, {"Yes": 1, "No": 1}),
        ('Timestamp,Cycle,Why\n1/2/2024 9:00,Yes,"fast,\nand cheap"\n1/2/2024 9:05,No,\n1/2/2024 9:06,,x', CYCLE, {"Yes": 1, "No": 1}),
        ("Name,Cycle,Age\nAnn,Often,unknown\nBo,No,31\nCy,Yes,40\nDi,No,22", CYCLE, {"Often": 1, "No": 2, "Yes": 1}),
        ("Name,Cycle\nAnn,not at all\nBo,very very often\nCy,not at all", CYCLE, {"not at all": 2, "very very often": 1}),
        ("Cycle,whether they cycle\n\nid,town,Cycle\n1,a,Yes\n2,b,No", CYCLE, {"Yes": 1, "No": 1}),
        # R, pandas and databases
        ('"","Cycle"\n"1","Yes"\n"2",NA\n"3","No"', CYCLE, {"Yes": 1, "No": 1}),
        ('"id" "Cycle"\n"1" 7 "Yes"\n"2" 8 "No"', CYCLE, {"Yes": 1, "No": 1}),
        ("   id Cycle\n0   7   Yes\n1   8    No\n2   9    No", CYCLE, {"Yes": 1, "No": 2}),
        (",win\n0,win\n1,lose\n2,win", {"columns": ["win"]}, {"win": 2, "lose": 1}),
        (" id | Cycle\n----+------\n  1 | Yes\n  2 | No\n(2 rows)", CYCLE, {"Yes": 1, "No": 1}),
        ("town,green,red,All\nN,5,3,8\nS,7,5,12\nAll,12,8,20", RED_GREEN, {"red": 8, "green": 12}),
        ("Count of id,Column Labels,,\nRow Labels,green,red,Grand Total\nN,12,,12\nS,,8,8\nGrand Total,12,8,20", RED_GREEN, {"red": 8, "green": 12}),
        ("bag,red,green\n,(n),(n)\n1,3,5\n2,5,7", RED_GREEN, {"red": 8, "green": 12}),
        # Headings that repeat
        ("red,green,red,green\n3,5,4,2\n1,5,,", RED_GREEN, {"red": 8, "green": 12}),
        ("hue,n,hue,n\nred,3,red,5\ngreen,12,,", {"columns": ["hue"], "counts": ["n"]}, {"red": 8, "green": 12}),
        ("x,who\nH,a\nT,b\n\nClass B\n\nx,who\nH,c", {"columns": ["x"]}, {"H": 2, "T": 1}),
        # Several trials in a cell
        ("id,x\n1,Mississippi\n2,Ohio", {"columns": ["x"]}, {"Mississippi": 1, "Ohio": 1}),
        ("id,x\n1,WWLDW\n2,LLWDD", {"columns": ["x"]}, {"W": 4, "L": 3, "D": 3}),
        ("id,x\n1,HTTH\n2,HTHH\n3,absent", {"columns": ["x"], "outcomes": ["H", "T"], "skip_others": True}, {"H": 5, "T": 3}),
        ("id,x\n1,H T T\n2,h", {"columns": ["x"]}, {"H": 2, "T": 2}),
        ("id,x\n1,3 6 3\n2,6", {"columns": ["x"]}, {"3": 2, "6": 2}),
        ("id,x\n1,01101\n2,11000", {"columns": ["x"]}, {"0": 5, "1": 5}),
        ("id,x\n1,HT\n2,HH", {"columns": ["x"], "outcomes": ["heads", "tails"]}, {"heads": 3, "tails": 1}),
        ("id,x\n1,HT\n2,HH", {"columns": ["x"], "outcomes": ["HH", "HT"]}, {"HH": 1, "HT": 1}),
        ("id,x\n1,A\n2,AB\n3,O\n4,B", {"columns": ["x"]}, {"A": 1, "AB": 1, "O": 1, "B": 1}),
        ("id,x\n1,1000000\n2,0\n3,0", {"columns": ["x"]}, {"1000000": 1, "0": 2}),
        ("id,x\n1,10 000\n2,0", {"columns": ["x"]}, {"10 000": 1, "0": 1}),
        ("id,x\n1,-\n2,+\n3,NA", {"columns": ["x"], "outcomes": ["+", "-", "NA"]}, {"+": 1, "-": 1, "NA": 1}),
    ],
)  # fmt: skip
def test_tables_as_people_and_programs_write_them(text, asked, wanted):
    assert counts(text, **asked) == wanted


@pytest.mark.parametrize(
    ("text", "asked", "message"),
    [
        ("id,x\n1,AA\n2,BBB\n3,A", {"columns": ["x"]}, "may be one trial or several"),
        (
            "id,x\n1,1\n2,12\n3,2",
            {"columns": ["x"], "outcomes": ["1", "2"]},
            'row 3: there is no outcome "12"',
        ),
        ("who,x\na,H\nx,who\nT,c", {"columns": ["x"]}, "row 3 has the headings again, but in another order"),
        ("roll\n3\n4\nMean\n3.5", {"columns": ["roll"]}, "row 4 is a total, but row 5 below it"),
        (BAGS + "Total,9,12\nPer hundred,43,57", RED_GREEN, "row 5 is a total, but row 6 below it .* untick"),
        (ROLLS + "Total,1\nDi,5", {"columns": ["roll"]}, "row 5 is a total, but row 6 below it"),
        ("id,x\n1,HTTH\n2,HTHH\n3,absent", {"columns": ["x"]}, 'row 2: "HTTH" may be one trial or several'),
        ("face,n\nred,4\nblue,6\nMean,5", TALLY, 'row 4: "Mean" may be data or a summary; .*name the'),
        ("face,n\nred,4\nblue,6\nAverage,5\npink,1", TALLY, 'row 4: "Average" may be data or a summary'),
        ("who,red,green\nAnn,1,2\nAverage,5,5\nBo,3,4", RED_GREEN, 'row 3: "Average" may be data .* untick'),
        ("link,red,green\nshare,3,5\nlike,5,7", RED_GREEN, 'row 2: "share" may be data or a summary'),
        ("H\nT\nTotal\nH\nT", {}, "row 3 is a total, but rows 4, 5 below it"),
        ("id,x\n1,1\n2,2\n3,3\n,6\n5,1", {"columns": ["x"]}, "row 5 is a total, but row 6 below it"),
        ("red,green\n9,16\n15,5\n24,21\n3,7", RED_GREEN, "row 4 is a total, but row 5 below it"),
        ("x\nH\nT\nH", {}, 'row 1: "x" may be a heading or a trial; pick the heading'),
        ("Our lesson\ny\nH\nH", {}, 'row 2: "y" may be a heading or a trial'),
        ("HTXXHTH\nHT", {"outcomes": ["H", "T"]}, "row 1: there is no outcome"),
        ("k,k,n\n1,2,5", {"counts": ["k"], "of": "n"}, "cannot be paired"),
        ("who,red,green\nAnn,#REF!,#REF!\nBo,1,2\nCy,2,2", RED_GREEN, 'row 2: .*not "#REF!"'),
    ],
)
def test_what_could_be_misread_is_a_message(text, asked, message):
    with pytest.raises(TableError, match=message):
        read(text, **asked)


def test_a_blank_group_is_left_out_with_a_notice():
    data = read("x,town\nYes,N\nNo,\nNo,N", columns=["x"], by="town")
    assert data.notices == ['left out row 3: it has no "town", so its group is unknown']


def test_a_blank_trial_deep_in_a_large_table_is_named():
    half = "a,1\nb,0\n" * 5_000
    data = read(f"id,roll\n{half}c,\n{half}", columns=["roll"])
    assert data.notices == ["left out row 10002: what is to be counted is blank or marked as missing"]


def test_the_rules_hold_in_a_large_table():
    titles = "".join(f"Note {i}\n" for i in range(300))
    half = "id,roll\n" + "".join(f"{i},{i % 2}\n" for i in range(30_000)) + "Total,15000\n,0.5\n"
    assert counts(titles + half + half, columns=["roll"]) == {"0": 30_000, "1": 30_000}


def test_a_sum_with_no_name_is_found_in_a_large_table():
    part = "bag,red,green\n" + "a,1,2\nb,3,0\n" * 10_000 + ",40000,20000\n"
    more = "bag,red,green\n" + "c,1,1\n" * 500 + ",500,500\n"
    assert counts(part + more, **RED_GREEN) == {"red": 40_500, "green": 20_500}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["sí\nno", "côté\npile", "weiß\ngrün", "£5\n5€", "a,b\n½,1", "blå\nrød", "ÉÉ"]
)
def test_short_western_files_are_decoded(text, encoding, tmp_path):
    (path := tmp_path / "data.csv").write_bytes(text.encode(encoding))
    assert read_sheets(path)[""].content == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["✓,✗,✓", "表\n裏", "щит\nлиц", "👍\n👎"])
def test_any_unicode_is_decoded(text, encoding, tmp_path):
    (path := tmp_path / "data.csv").write_bytes(text.encode(encoding))
    assert read_sheets(path)[""].content == text


def test_a_hidden_sheet_is_read_only_by_name(tmp_path, capsys):
    book = openpyxl.Workbook()
    book.active.append(["Our experiment"])
    for name, tosses in {"draft": "HHT", "final": "HTT"}.items():
        sheet = book.create_sheet(name)
        for cell in ["toss", *tosses]:
            sheet.append([cell])
    book["draft"].sheet_state = "hidden"
    book.save(path := tmp_path / "coin.xlsx")
    for options, wanted in [([], [1, 2]), (["--sheet", "draft"], [2, 1])]:
        assert main(["observe", str(path), "--column", "toss", "--json", *options]) == 0
        assert json.loads(capsys.readouterr().out)["beliefs"]["toss"]["counts"] == wanted


def test_a_misspelling_can_be_accepted():
    sheet = Sheet.of_text("data", "data", "heads\nhaeds\ntails")
    with pytest.raises(TableError) as caught:
        count_trials(sheet, Request(outcomes=["heads", "tails"]))
    request = Request(outcomes=["heads", "tails"], spellings=dict([caught.value.suggestion]))
    assert count_trials(sheet, request).beliefs == {"data": ["heads", "heads", "tails"]}


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        ("variant,visitors,conversions\nA,24310,742\nB,24188,801", "groups totals counts"),
        (
            'page,sessions,signups,rate\nold,"1,200",30,2.5%\nnew,"1,100",41,3.7%',
            "groups totals counts ignore",
        ),
        ("group,recovered,n\ndrug,40,50\nplacebo,30,50", "groups counts totals"),
        ("user,variant,converted\n1,A,0\n2,B,1\n3,A,0", "ignore groups trials"),
        ("party,ballots\nred,742\nblue,801", "trials counts"),
        ("face,frequency,percent\n1,4,40\n2,6,60", "trials counts ignore"),
        ("Row Labels,Count of id\nred,4\nblue,5\nGrand Total,9", "trials counts"),
        ("no,Outcome,no,Outcome\n1,3,1,6\n2,5,2,6", "ignore trials ignore trials"),
        ("town,yes,no\nN,4,6\nS,5,5", "ignore counts counts"),
        ("Bench,Side,Top\nA,15,4\nB,17,\nTotal,32,4\n,0.89,0.11", "ignore counts counts"),
    ],
)
def test_the_first_guess_suits_the_table(text, roles):
    assert guess_roles(Table(Sheet("", "", text))) == roles.split()


def test_commands_at_once_lose_no_batch_and_leave_no_litter(tmp_path):
    (data := tmp_path / "coin.txt").write_text("HTH")
    mine = tmp_path / "mine.toml"
    # Each dawdles between reading and saving, which is when the other would slip in.
    program = """
import sys, time
from sodesk.cli.main import main
from sodesk.files import scenarios
save = scenarios.save
scenarios.save = lambda *arguments: (time.sleep(0.5), save(*arguments))
print(flush=True)
input()
sys.exit(main(sys.argv[1:]))
"""
    command = [sys.executable, "-c", program, "observe", data, "--into", mine]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **pipes) as one, subprocess.Popen(command, **pipes) as other:
        for process in (one, other):
            process.stdout.readline()
        for process in (one, other):
            process.stdin.write(b"\n")
            process.stdin.flush()
        assert [one.wait(), other.wait()] == [0, 0]
    assert list(scenarios.read(mine).scenario.beliefs["coin"].observations) == list("HTHHTH")
    assert sorted(tmp_path.iterdir()) == [data, mine]
