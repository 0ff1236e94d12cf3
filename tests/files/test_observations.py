import json
import random
from collections import Counter

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sodesk
from sodesk.cli.main import main
from sodesk.files.disk import ScenarioError
from sodesk.files.labels import names_in
from sodesk.files.tables import Request, Sheet, Table, count_trials
from sodesk.files.tables.preview import guess_roles


def read(text, **request):
    return count_trials(Sheet.of_text("data.csv", "data", text), Request(**request))


def totals(data):
    found = {}
    for name, observations in data.beliefs.items():
        found[name] = Counter(dict.fromkeys(data.outcomes, 0))
        for seen in observations:
            found[name].update([seen] if isinstance(seen, str) else seen)
    return {name: dict(counts) for name, counts in found.items()}


def counts(text, **request):
    (only,) = totals(read(text, **request)).values()
    return only


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("HTTH", {"H": 2, "T": 2}),
        ("HTT\nthh t\n\nH H", {"H": 5, "T": 4}),
        ("3 6 2\n3", {"3": 2, "6": 1, "2": 1}),
        ("3, 6, 2, 3", {"3": 2, "6": 1, "2": 1}),
        ("3,6,2,\n3,6", {"3": 2, "6": 2, "2": 1}),
        ("3626", {"3": 1, "6": 2, "2": 1}),
        ("10\n12\n10", {"10": 2, "12": 1}),
        ("3\n3.0\n3,0\n6\n３\n3E+00", {"3": 5, "6": 1}),  # noqa: RUF001
        ("5\n2\n2", {"5": 1, "2": 2}),
        ("heads tails heads", {"heads": 2, "tails": 1}),
        ("Heads\n heads\ntails \nheads.", {"Heads": 3, "tails": 1}),
        ("heads\ntails\ntails", {"heads": 1, "tails": 2}),
        ("dark green\nlight blue\ndark green", {"dark green": 2, "light blue": 1}),
        ("Class 4b, Monday\n\nRoll\n4\n4\n\n1\nTotal: 3", {"4": 2, "1": 1}),
        ("Result,,\r\nH,,\r\n,,\r\nT,,\r\nn/a,,\r\n", {"H": 1, "T": 1}),
        ("1. H\n2. T\n3. H", {"H": 2, "T": 1}),
        ("My rolls\n1. 3\n2. 6\n3. 3", {"3": 2, "6": 1}),
        ("1) up\n2) down", {"up": 1, "down": 1}),
        ("- heads\n- tails\n- heads", {"heads": 2, "tails": 1}),
        ("heads: 4, tails: 6", {"heads": 4, "tails": 6}),
        ("heads = 4\ntails = 6\nTotal = 10", {"heads": 4, "tails": 6}),
        ("Ann: H T T H\nBo: H H", {"H": 4, "T": 2}),
        ("3\n6\n3\nMean = 4", {"3": 2, "6": 1}),
        ("good\naverage\ngood\naverage", {"good": 2, "average": 2}),
        ("H;T;T\nT;H;T", {"H": 2, "T": 4}),
        ("```\nup\ndown\nup\n```", {"up": 2, "down": 1}),
    ],
)
def test_bare_trials(text, wanted):
    assert counts(text) == wanted


@pytest.mark.parametrize(
    ("text", "outcomes", "wanted"),
    [
        ("HTTh", ["heads", "tails", "edge"], [2, 2, 0]),
        ("HH\nHT\nHH", ["HH", "HT", "TT"], [2, 1, 0]),
        ("HH\nHT", ["H", "T"], [3, 1]),
        ("AA\nAa\naa\nAa", ["AA", "Aa", "aa"], [1, 2, 1]),
        ("Courier\non time\nlate\non time", ["on time", "late"], [2, 1]),
        ("NA\nEU\nNA", ["NA", "EU"], [2, 1]),
    ],
)
def test_named_outcomes_settle_how_to_read(text, outcomes, wanted):
    assert counts(text, outcomes=outcomes) == dict(zip(outcomes, wanted, strict=True))


@given(
    st.lists(st.sampled_from(["up", "down", "on edge"]), min_size=1, max_size=30),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["", "Our tacks", "Name: Class 4b"]),
    st.randoms(use_true_random=False),
)
def test_a_file_as_people_save_it_counts_as_a_clean_one(trials, delimiter, newline, title, rng):
    trials = ["up", "down", *trials]
    rows = [
        [title] + [""] * rng.choice([0, 2]),
        ["throw", rng.choice(["landed", " Landed ", '"landed"']), "note"],
    ]
    for i, trial in enumerate(trials):
        rows += [
            [
                str(i),
                rng.choice([trial, trial.title(), f" {trial} ", f'"{trial}"']),
                rng.choice(["", '"a, b; c"']),
            ]
        ]
        rows += [rng.choice([[], ["", "", ""]])] * (rng.random() < 0.2)
    found = counts(newline.join(delimiter.join(row) for row in rows), columns=["landed"])
    assert {name.lower(): n for name, n in found.items()} == Counter(trials)


def test_tallies_totals_and_groups():
    wide = "Table,Side,Top\nA,15,4\nB,17,\nTotal,32,4\n"
    data = read(wide, counts=["Side", "Top"])
    assert totals(data) == {"data": {"Side": 32, "Top": 4}}
    assert set(data.notices) == {"left out row 4: a total", "a blank count was taken as 0"}
    assert totals(read(wide, counts=["Top"], of="Side", by="table")) == {
        "A": {"Top": 4, "not Top": 11},
        "B": {"Top": 0, "not Top": 17},
    }
    assert counts("Side,Top,Table\n15,4,A\n17,0,B\n32,4,Total", counts=["Side", "Top"]) == {
        "Side": 32,
        "Top": 4,
    }
    assert counts("Side,Top\n15,4\n17,0\n32,4", counts=["Side", "Top"]) == {"Side": 32, "Top": 4}
    assert counts('Colour;n\nred;"1 204"\npink;0\nred;2,0', columns=["colour"], counts=["n"]) == {
        "red": 1206,
        "pink": 0,
    }
    assert counts("a,b\n1,2\n2,2\na,b\n3,", columns=["a", "b"]) == {"1": 1, "2": 3, "3": 1}


@pytest.mark.parametrize(
    ("text", "request_", "message"),
    [
        ("who,roll\nann,3\nbo,3", {}, 'not clear what to count.*"who", "roll"'),
        ("1,3\n2,6\n3,1", {}, '"column 1", "column 2"'),
        ("who,roll\nann,3", {"columns": ["rol"]}, 'did you mean "roll"'),
        ("apple\npear\nplum\npear", {}, '"apple" may be a heading or a trial'),
        ("HH\nHT\nTT\nHH", {}, "one trial or several"),
        ("HHH", {}, 'only "H" was seen'),
        ("haeds\ntails", {"outcomes": ["heads", "tails"]}, 'row 1: there is no outcome "haeds"'),
        ("7\n1\n2", {"outcomes": ["1", "2"]}, 'row 1: there is no outcome "7"'),
        ("a,n\nx,1\ny,2.5", {"columns": ["a"], "counts": ["n"]}, "row 3: a count should be a whole number"),
        ("a;n\nx;1.000\ny;2", {"columns": ["a"], "counts": ["n"]}, "may be 1 or 1000"),
        ("a,n\nx,1,200\ny,2", {"columns": ["a"], "counts": ["n"]}, "row 2: it has 3 cells under 2 headings"),
        ("k,m\n5,3", {"counts": ["k"], "of": "m"}, "more than the total"),
        ('a,note\nx,"oops\ny,\nx,', {"columns": ["a"]}, "quotation mark"),
        ("a,b\n", {"counts": ["a", "b"]}, "no trial"),
        ("a\n" + "\n".join(map(str, range(5000))), {"columns": ["a"]}, "more than 1,000 different outcomes"),
        ("", {}, "nothing in it"),
    ],
)
def test_what_is_unclear_is_a_message(text, request_, message):
    with pytest.raises(sodesk.ScenarioError, match=rf"^data\.csv: .*{message}"):
        read(text, **request_)


@given(
    st.text('ab1,;\t"\n .HT#', max_size=30),
    st.sampled_from([{}, {"outcomes": ["a", "b"]}, {"columns": ["a"]}, {"counts": ["a", "b"]}]),
)
def test_any_text_is_counts_or_a_message(text, request_):
    try:
        assert len(read(text, **request_).outcomes) >= 2
    except sodesk.ScenarioError as error:
        assert str(error).startswith("data.csv: ")


def test_a_long_file_keeps_its_order_in_batches():
    trials = random.Random(0).choices("HT", k=10_001)
    (batches,) = read("\n".join(trials)).beliefs.values()
    assert len(batches) <= 500 and batches[0] == Counter(trials[:21])
    assert sum(map(Counter, batches), Counter()) == Counter(trials)


def test_observe_reads_a_workbook_into_a_scenario(tmp_path, capsys):
    book = openpyxl.Workbook()
    book.active.append(["About this file"])
    sheet = book.create_sheet("rolls")
    for row in [("Monday",), (), ("who", "roll"), ("a", 3), ("b", "3"), ("c", 6.0)]:
        sheet.append(row)
    book.save(data := tmp_path / "class.xlsx")
    (mine := tmp_path / "mine.toml").write_text(
        "format = 1\n[beliefs.die]  # ours\noutcomes = [1, 2, 3, 4, 5, 6]\n"
    )
    assert (
        main(["observe", str(data), "--column", "roll", "--into", str(mine), "--belief", "die", "--json"])
        == 0
    )
    printed = json.loads(capsys.readouterr().out)
    assert printed["beliefs"]["die"]["mean"] == pytest.approx([1 / 9, 1 / 9, 3 / 9, 1 / 9, 1 / 9, 2 / 9])
    assert len(printed["notices"]) == 2
    assert mine.read_text().endswith(
        '# ours\noutcomes = [1, 2, 3, 4, 5, 6]\nobservations = ["3", "3", "6"]\n'
    )
    before = mine.read_text()
    assert main(["observe", str(data), "--column", "who", "--into", str(mine), "--belief", "die"]) == 2
    assert mine.read_text() == before


def test_summaries_are_not_trials():
    data = read("who,roll\nAnn,3\nBo,5\nCy,3\nDi,5\nAverage,4", columns=["roll"])
    assert totals(data) == {"roll": {"3": 2, "5": 2}} and "summary" in data.notices[0]
    graded = "grade,roll\naverage,3\ngood,5\naverage,5"
    with pytest.raises(ScenarioError, match='row 2: "average" may be data or a summary'):
        read(graded, columns=["roll"])
    assert counts(graded, columns=["roll"], ticks={1: True, 3: True}) == {"3": 1, "5": 2}
    with pytest.raises(ScenarioError, match="row 4 is a total, but row 5 below it"):
        read("1\n2\n3\nTotal\n6")


def test_a_markdown_table():
    assert counts("| who | roll |\n|---|---|\n| a | 3 |\n| b | 5 |", columns=["roll"]) == {"3": 1, "5": 1}


def test_the_rest_of_a_total_is_the_other_outcome():
    found = counts("heads,tosses\n4,10\n3,10", counts=["heads"], of="tosses", outcomes=["heads", "tails"])
    assert found == {"heads": 7, "tails": 13}


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        ("heads,tails\n4,6\n5,5", "counts counts"),
        ("name,heads,tosses\nAnn,4,10\nBo,5,10", "ignore counts totals"),
        ("name,heads,tails,total\nAnn,4,6,10\nBo,5,5,10", "ignore counts counts ignore"),
        ("name,roll 1,roll 2,roll 3\nAnn,4,1,2\nBo,5,6,2", "ignore trials trials trials"),
        ("colour,count\nred,4\nblue,5", "trials counts"),
        ("trial,roll\n1,4\n2,4\n3,1", "ignore trials"),
    ],
)
def test_the_first_guess_at_the_columns(text, roles):
    assert guess_roles(Table(Sheet("", "", text))) == roles.split()


@pytest.mark.parametrize("name", ["Class total", "Whole class", "All", "Klasse 8b", ""])
def test_a_row_of_sums_is_a_total_whatever_it_is_called(name):
    text = f"who,a,b,c\nAnn,3,1,2\nBo,2,2,2\nCy,0,5,1\n{name},5,8,5\n"
    assert counts(text, counts=["a", "b", "c"]) == {"a": 5, "b": 8, "c": 5}


def test_a_sum_that_may_be_chance_is_a_total_only_if_so_called():
    tally = "kind,n\nnone,20\npartial,10\n{},{}\n".format
    request = {"columns": ["kind"], "counts": ["n"]}
    assert counts(tally("All kinds", 30), **request) == {"none": 20, "partial": 10}
    assert counts(tally("total loss", 3), **request) == {"none": 20, "partial": 10, "total loss": 3}
    assert counts(tally("wreck", 30), **request) == {"none": 20, "partial": 10, "wreck": 30}
    groups = "who,a,b\nAnn,3,2\nBo,2,3\n{},5,5\n".format
    assert list(read(groups("Cy"), counts=["a", "b"], by="who").beliefs) == ["Ann", "Bo", "Cy"]
    assert list(read(groups("Everyone"), counts=["a", "b"], by="who").beliefs) == ["Ann", "Bo"]


@pytest.mark.parametrize(
    ("text", "columns"), [("x,y\n1,2\nabsent,3\n3,\n1,2", ["x", "y"]), ("1 2 absent 3 3 1 2", [])]
)
def test_a_stray_word_among_numbers_is_pointed_out_and_can_be_skipped(text, columns):
    if columns:
        assert '"absent" among outcomes that are numbers' in read(text, columns=columns).notices[0]
    data = read(text, columns=columns, outcomes=["1", "2", "3"], skip_others=True)
    assert [*totals(data).values()] == [{"1": 2, "2": 2, "3": 2}]
    assert 'left out as none of the outcomes: "absent"' in data.notices


@pytest.mark.parametrize(
    ("text", "columns", "wanted"),
    [
        ("id,win\n1,win\n2,lose\n3,win\nid,win\n4,lose", ["win"], {"win": 2, "lose": 2}),
        ("win\nwin\nlose\nwin\nlose", ["win"], {"win": 2, "lose": 2}),
        ("roll\n1\n2\nroll\n2", ["roll"], {"1": 1, "2": 2}),
        ("name,r\nAnn,1\nAl,2\nMax,2", ["r"], {"1": 1, "2": 2}),
        ("name,r\nAnn,1\nAl,2\nMin,1\nMax,2", ["r"], {"1": 1, "2": 1}),
        ("brand,r\nShell,a\nTotal,b\nBP,a\nEsso,b", ["r"], {"a": 2, "b": 2}),
        ("r\n#1\n#2\n#1\n#3", ["r"], {"#1": 2, "#2": 1, "#3": 1}),
        ("1 H\n2 T\n3 H\n4 H\n5 T", [], {"H": 3, "T": 2}),
    ],
)
def test_a_trial_that_looks_like_a_heading_or_a_total_is_counted(text, columns, wanted):
    assert counts(text, columns=columns) == wanted


@pytest.mark.parametrize(
    ("text", "message"), [("1,5 2,5 1,5", "decimal marks"), ("1 3\n2 5\n3 1\n4 6", "not clear what to count")]
)
def test_numbers_that_can_be_read_in_two_ways_are_asked_about(text, message):
    with pytest.raises(ScenarioError, match=message):
        read(text)


def test_a_comma_between_digits_parts_names_unless_it_is_plainly_of_thousands():
    assert names_in("0,100,200, 1000") == ["0", "100", "200", "1000"]
    assert names_in("10, 1,000, 2,500 more") == ["10", "1,000", "2,500 more"]
