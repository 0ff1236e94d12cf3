"""A frame of dragging a constraint on the triangle."""

from sodesk.scenario.edits import put
from tests.bench import Row, drag
from tests.bench.simplex import PEER, with_pyqtgraph


def _dragging_the_bound(user, with_mean):
    user.open("jaynes-die")
    user.document.select("beliefs.deliveries")
    if not with_mean:
        user.document.edit("", [put(("beliefs", "deliveries", "constraints", 2), None)])
    user.settle()
    return drag(
        user, user.page.canvas, "level 0 at_most", step=(-3, 2)
    )  # over a point at each frame, so that none repeats the last


def rows(user):
    for with_mean, what in ((False, "two bounds"), (True, "two bounds and a mean")):
        ours = _dragging_the_bound(user, with_mean)
        canvas = user.page.canvas
        theirs = with_pyqtgraph(canvas.width(), canvas.height())
        yield Row(f"Drag a constraint on the triangle: {what}", ours, 0.016, f"{PEER}, unclipped", theirs, 2)
