from tests.walk import Walk


def test_a_short_random_walk(user, tmp_path):
    walk = Walk(user, 1, tmp_path)
    for _ in range(200):
        walk.step()
    walk.compare()
    assert walk.compared
