"""A question shows every one of its choices."""

import sodesk


def test_the_eighth_choice_is_shown_and_its_letter_answers(user, tmp_path):
    faces = [f"face {i}" for i in range(1, 9)]
    step = {"question": "Which comes most often?", "choices": faces, "answer": "face 8", "text": "So."}
    tables = {"format": 1, "lessons": {"die": {"steps": [step]}}, "view": {"selected": "lessons.die"}}
    sodesk.from_dict(tables).save(tmp_path / "die.toml")
    user.open(tmp_path / "die.toml")
    user.document.select("lessons.die")
    user.settle()
    slide = user.workspace.slide
    assert sum(not choice.isHidden() for choice in slide.story.choices) == 8
    slide.setFocus()
    user.keys("h")
    assert not slide.asks
