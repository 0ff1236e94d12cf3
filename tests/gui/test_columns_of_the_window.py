import sodesk


def test_a_plan_out_of_view_does_not_squeeze_the_panel(user, tmp_path):
    user.open("coin")
    usual = user.window.scenario_view.sizes()
    both = sodesk.load("car").to_dict()
    both["view"] = {"selected": f"beliefs.{next(iter(both['beliefs']))}"}
    sodesk.from_dict(both).save(tmp_path / "car.toml")
    user.open(tmp_path / "car.toml")
    assert user.document.section == "beliefs"
    assert user.window.scenario_view.sizes() == usual
