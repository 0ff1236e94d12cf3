import pytest

from sodesk.files import scenarios

LESSON = next(name for name in scenarios.examples() if scenarios.read_example(name).scenario.lessons)


@pytest.mark.parametrize("example", [LESSON, "casinos"])
def test_opening_and_beginning_anew_leave_the_window_its_size(user, example):
    size = user.window.size()
    user.open(example)
    assert user.window.size() == size
    user.document.select("")
    user.window.filing.new()
    user.settle()
    assert user.window.size() == size
