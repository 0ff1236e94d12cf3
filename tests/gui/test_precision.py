"""The window says where floating point has run out of digits."""

FLAT = """
format = 1
[utilities.careful]
curve = "1 - exp(-x / 50)"
[trees.t]
root = "r"
utility = "careful"
[trees.t.nodes]
r = { decision = [{ label = "less", value = 3000 }, { label = "more", value = 5000 }] }
[view]
selected = "trees.t"
"""


def test_the_verdict_says_that_a_utility_is_too_flat(user, tmp_path):
    path = tmp_path / "flat.toml"
    path.write_text(FLAT)
    user.open(str(path))
    assert "the computer cannot tell 3,000 from 5,000" in user.verdict
