import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sodesk
from sodesk.files import scenarios
from sodesk.files.toml.statements import comments
from sodesk.scenario.beliefs import edits as belief_edits
from sodesk.scenario.edits import Edit, apply, put, rename_item

BY_HAND = """\
# My class, spring term
format = 1   # keep
variables.stake = 10  # dollars

# The first coin
[beliefs.coin]  # a penny
outcomes = ["h", "t"]  # "#" is not a comment in a string
observations = [
  "h",  # Monday
  # nothing on Tuesday
  { h = 2, t = 1 },  # Wednesday
]

# The tree
[trees.bet]
root = "pick"
nodes.flip = { belief = "coin", chance = [{ label = "h", value = "stake" }, { label = "t" }] }  # the draw

[[trees.bet.nodes.pick.decision]]
label = "play"  # bold
to = "flip"
[[trees.bet.nodes.pick.decision]]
label = "pass"

# The die
[beliefs."a die"]
outcomes = [1, 2, 3]  # small
# The end"""
SOURCE = scenarios.parse(BY_HAND, "hand.toml")
NAMES = st.sampled_from(["new", "a.b", 'say "#"', "über", "x y", "1"])


def saved(scenario, source=SOURCE):
    text = scenarios.to_text(source, scenario, source.view)
    assert scenarios.parse(text, "again").scenario.plain() == scenario.plain()
    return text


def test_saving_unchanged_changes_nothing():
    assert saved(SOURCE.scenario) == BY_HAND + "\n"


def test_only_the_changed_line_changes():
    text = saved(apply(SOURCE.scenario, [put(("variables", "stake"), 12.5)]))
    assert text == BY_HAND.replace("stake = 10", "stake = 12.5") + "\n"


def test_a_rename_keeps_each_comment_in_its_place():
    text = saved(apply(SOURCE.scenario, rename_item(SOURCE.scenario, "beliefs", "coin", "my penny")))
    assert (
        text == BY_HAND.replace("beliefs.coin", 'beliefs."my penny"').replace('"coin"', '"my penny"') + "\n"
    )


def test_deleting_a_table_spares_the_next_ones_comment():
    assert "# The tree\n[trees.bet]" in saved(apply(SOURCE.scenario, [Edit("remove", ("beliefs", "coin"))]))


@given(st.data())
def test_any_edits_keep_every_comment_in_order(data):
    scenario = SOURCE.scenario
    for _ in range(data.draw(st.integers(1, 5))):
        name, new = data.draw(st.sampled_from(list(scenario.beliefs))), data.draw(NAMES)
        belief = scenario.beliefs[name]
        choices = [
            belief_edits.observe(scenario, name, [belief.outcomes[0], {belief.outcomes[1]: 4}]),
            [put(("beliefs", name, "prior"), [2] * len(belief.outcomes))],
            [put(("title",), f"{new}\nand more")],
            [put(("variables", new), 1)],
            [put(("trees", "bet", "nodes", new), {"decision": [{"label": new}]})],
            [put(("trees", "bet", "nodes", "pick", "decision", 1, "value"), 3)],
            [Edit("insert", ("trees", "bet", "nodes", "pick", "decision", 2), {"label": new})],
            [put(("utilities", new), {"curve": "x"})],
        ]
        if new not in scenario.beliefs:
            choices += [
                rename_item(scenario, "beliefs", name, new),
                belief_edits.create(scenario, new, ["a", "b"]),
            ]
        if new not in belief.outcomes:
            choices.append(belief_edits.rename_outcome(scenario, name, 0, new))
        scenario = apply(scenario, data.draw(st.sampled_from(choices)))
    text = saved(scenario)
    assert comments(text) == comments(BY_HAND)
    assert "format = 1   # keep" in text


@pytest.mark.parametrize("name", scenarios.examples())
def test_every_example_is_sound_and_can_be_written_afresh(name):
    scenario = sodesk.load(name)
    assert saved(scenario, scenarios.Source(scenario, SOURCE.view)).startswith("format = 1\n")


def test_faults_and_unknown_keys_survive_a_save():
    source = scenarios.parse(
        'format = 1\n[beliefs.a]\noutcomse = ["x"]\nvalues = [nan]\n[plans.p]\nhorizon = 2\n', "f"
    )
    text = scenarios.to_text(source, apply(source.scenario, [put(("title",), "T")]), source.view)
    assert text == source.text.replace("format = 1\n", 'format = 1\ntitle = "T"\n')


def test_a_windows_file_reads_alike_and_keeps_its_line_ends(tmp_path):
    (path := tmp_path / "w.toml").write_bytes(b"\xef\xbb\xbf" + BY_HAND.replace("\n", "\r\n").encode())
    source = scenarios.read(path)
    assert source.scenario == SOURCE.scenario
    assert saved(source.scenario, source) == (BY_HAND + "\n").replace("\n", "\r\n")


def test_a_save_keeps_a_link_and_the_mode(tmp_path):
    (real := tmp_path / "real.toml").write_text(BY_HAND)
    real.chmod(0o640)
    (link := tmp_path / "link.toml").symlink_to(real)
    scenarios.save(SOURCE, apply(SOURCE.scenario, [put(("title",), "T")]), SOURCE.view, link)
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o640
    assert sodesk.load(real).title == "T"


def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    (path := tmp_path / "mine.toml").write_text(BY_HAND)

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(sodesk.ScenarioError, match="No space left"):
        scenarios.save(SOURCE, apply(SOURCE.scenario, [put(("title",), "T")]), SOURCE.view, path)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == BY_HAND


def test_comments_stay_with_equal_numbers_and_are_never_lost():
    text = "format = 1\n[beliefs.b]\noutcomes = [1, 2, 3]\nprior = [\n  1, # w1\n  1, # w2\n  1, # w3\n]\n[[beliefs.b.observations]]\n1 = 4 # Monday\n"
    source = scenarios.parse(text, "f")
    assert saved(apply(source.scenario, [put(("beliefs", "b", "prior", 0), 5)]), source) == text.replace(
        "1, # w1", "5, # w1"
    )
    for edits in (
        belief_edits.remove_outcome(source.scenario, "b", 1),
        belief_edits.rename_outcome(source.scenario, "b", 0, "z"),
    ):
        assert sorted(comments(saved(apply(source.scenario, edits), source))) == sorted(comments(text))
