from pathlib import Path

FAULTS = Path(__file__).parents[1] / "faults"


def test_a_range_sets_the_picture_and_never_the_advice(user):
    user.open(str(FAULTS / "three-variants.toml"))
    user.select("tree")
    page = user.turn_to("Plan a study")
    advice = user.verdict
    assert advice.startswith("Buy about 3") and "of every belief" in advice
    assert page.canvas.scene.x.high == 100_000
    for most in (200_000, 50):
        user.type_into(page.most.field, str(most))
        assert (page.canvas.scene.x.high, user.verdict) == (most, advice)
    user.type_into(page.most.field, "0")
    assert page.canvas.scene.x.high == 100_000

    page = user.turn_to("Test or decide")
    user.choose(page.subject, "B")
    advice = user.verdict
    assert advice.startswith("Keep testing")
    user.type_into(page.most.field, "100")
    assert user.verdict == advice
    assert any(text.startswith("if up to 100 may follow") for text in page.canvas.texts())
