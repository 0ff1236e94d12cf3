"""The drags and scrubs of the Belief workspace, and an expectation curve."""

import numpy as np

from sodesk.core.beliefs.components import Dirichlet
from sodesk.scenario.beliefs import edits as belief_edits
from tests.bench import FRAME, Row, drag, forget, median_time, slide
from tests.bench._scripts import best_cdf, bulk, imhof_cdf


def rows(user):
    rng = np.random.default_rng(0)
    for example, name in (
        ("coin", "a coin"),
        ("deliveries", "the triangle"),
        ("scores", "four outcomes"),
        ("die", "a die"),
    ):
        user.open(example)
        document = user.document
        outcomes = document.scenario.beliefs[document.name].outcomes
        document.edit(
            "", belief_edits.observe(document.scenario, document.name, rng.choice(outcomes, 1000).tolist())
        )
        page = user.turn_to("Timeline")
        yield Row(f"Scrub 1,000 entries: {name}", slide(user, page.slider, 30), FRAME)
        page = user.turn_to("Prior")
        user.type_into(page.confidence, "12")
        yield Row(
            f"Drag the prior's mean: {name}",
            drag(user, page.canvas, "mean all" if len(outcomes) == 3 else "mean 0"),
            FRAME,
        )
        yield Row(f"Slide its confidence: {name}", slide(user, page.slider, 30), FRAME)
    yield Row("Drag a range", drag(user, user.turn_to("Calculus").canvas, "high"), FRAME)
    yield Row(
        "Slide the number of next trials", slide(user, user.turn_to("Next trials").trials.slider, 30), FRAME
    )
    yield Row(
        "Slide the estimator experiment's n",
        slide(user, user.turn_to("Why not k/m?").faces.slider, 1),
        FRAME,
    )
    yield Row("Turn the tetrahedron", drag(user, user.open("scores").page.density.canvas, None), FRAME)
    yield Row("Drag the stop curve", drag(user, user.open("modules").page.stopping, "stop 1"), FRAME)

    for prior in ([8, 4, 3], [1, 2, 1, 1, 1, 2], [0.5, 2.5, 1.2, 3.3], [4, 200, 201, 201, 198, 201]):
        yield curve_row(prior)


def curve_row(prior):
    """The peer takes the longest step that gives six decimals."""
    values = np.arange(len(prior)) ** 1.5
    x = np.linspace(*bulk(prior, values, 5), 202)[1:-1]

    def ours(_):
        forget()
        return Dirichlet(np.array(prior, dtype=float)).expectation(values).cdf(x)

    wanted = imhof_cdf(prior, values, 0.01)(x)
    step = next(
        step
        for step in 0.6 * 0.8 ** np.arange(20)
        if np.abs(best_cdf(prior, values, step)(x) - wanted).max() < 1e-6
    )
    return Row(
        f"A 200-point expectation curve, weights {prior}",
        median_time(ours),
        None,
        "SciPy's B-spline for small whole weights, or else Imhof's integral to 1e-6",
        median_time(lambda _: best_cdf(prior, values, step)(x)),
        2,
        f"within {np.abs(ours(0) - wanted).max():.0e} of Imhof's integral",
    )
