"""Groups and comparisons. NumPyro comes with the extra `bench`, and its row is skipped without it."""

import json
import tempfile
from importlib.util import find_spec
from pathlib import Path

import numpy as np

import sodesk
from sodesk.core.cache import current_cache
from tests.bench import FRAME, Row, command, frame, median_time, python
from tests.core.group_reference import group_data, reference, simulated

DICE = simulated(200, 100, np.full(6, 30))
NUMPYRO = """
import json, sys, time
import jax, numpy as np, numpyro
from numpyro import distributions as dist

numpyro.enable_x64()
counts = np.array(json.loads(sys.argv[1]))
trials = counts.sum(axis=1)

def model():
    # The members' own probabilities are integrated out, which leaves the sampler six dimensions.
    spread = numpyro.sample("spread", dist.Uniform())
    mean = numpyro.sample("mean", dist.Dirichlet(np.ones(counts.shape[1])))
    weights = numpyro.deterministic("weights", mean * (1 / spread - 1))
    with numpyro.plate("members", len(counts)):
        numpyro.sample("counts", dist.DirichletMultinomial(weights, trials), obs=counts)

start_chain, step = numpyro.infer.hmc.hmc(
    potential_fn=(info := numpyro.infer.util.initialize_model(jax.random.key(0), model)).potential_fn
)

@jax.jit
def draw(state):
    def advance(state, _):
        state = step(state)
        return state, info.postprocess_fn(state.z)["weights"]
    return jax.lax.scan(advance, state, length=1300)[1][300:]

first = start_chain(info.param_info, num_warmup=300, rng_key=jax.random.key(1))
compiled = draw.lower(first).compile()
start = time.perf_counter()
weights = np.asarray(compiled(first))
members = ((weights[:, None] + counts) / (weights.sum(axis=1)[:, None] + trials)[..., None]).mean(axis=0)
print(json.dumps([time.perf_counter() - start, members.tolist()]))
"""


def observing(user, folder, counts, address, page):
    path = Path(folder, "group.toml")
    sodesk.from_dict(group_data(counts)).save(path)
    user.open(path)
    user.document.select(address)
    user.turn_to(page)
    buttons = user.workspace.observe.buttons
    return frame(user, lambda repeat: buttons[repeat % counts.shape[1]].click())


def whole_group(counts):
    results = sodesk.evaluate(sodesk.from_dict(group_data(counts)))
    for name in ("alike", "helped"):
        results.page("groups.g", name).prepare()
    return results.get("groups", "g", "members")


def rows(user):
    with tempfile.TemporaryDirectory() as folder:
        for name, counts in (
            ("coins", simulated(28, 20, [99, 99])),
            ("dice", simulated(28, 60, np.full(6, 99))),
        ):
            for page in ("alike", "pooled", "helped", "new-one"):
                seconds = observing(user, folder, counts, "groups.g", page)
                yield Row(
                    f"Observe one of a group of 28 {name}: {user.workspace.page_type.title}", seconds, FRAME
                )
        for name, counts in (
            ("two rates, 3 million trials each", simulated(2, 3_000_000, [3e5, 97e5])),
            ("three dice", DICE[:3]),
        ):
            yield Row(
                f"Observe on Compare: {name}", observing(user, folder, counts, "beliefs.m1", "compare"), FRAME
            )
        path = Path(folder, "dice.toml")
        sodesk.from_dict(group_data(DICE)).save(path)
        megabytes = command("eval", path, "--view", "groups.g", "--page", "helped").megabytes
    assert megabytes < 500 or np.isnan(megabytes)

    what = "A group of 200 dice with 100 throws each: two pages, and every figure with its error"
    ours = median_time(lambda repeat: whole_group(simulated(200, 100, np.full(6, 30), repeat)), 5)
    wanted = reference(DICE, 2**17).members
    members = [[each["value"] for each in row] for row in whole_group(DICE).values()]
    error = np.abs(members - wanted).max()
    note = f"within {error:.0e} of importance sampling, {megabytes:.0f} MB"
    yield Row(what, ours, 0.3, note=note)
    if find_spec("numpyro"):
        theirs, sampled = json.loads(python(NUMPYRO, json.dumps(DICE.astype(int).tolist())).output)
        their_error = np.abs(sampled - wanted).max()
        assert error <= their_error
        peer = f"NumPyro's NUTS, once compiled, 1,000 draws and still only within {their_error:.0e}"
        yield Row("The same, beside a sampler", ours, None, peer, theirs, 10)

    def members_alone(_):
        current_cache().clear()
        return sodesk.evaluate(scenario).get("groups", "g", "members")

    scenario = sodesk.from_dict(group_data(DICE))
    power = 6
    while power < 15 and np.abs(reference(DICE, 2 ** (power + 1)).members - wanted).max() > error:
        power += 1
    peer = f"SciPy importance sampling about the mode, with the most points that leave a larger error (2^{power})"
    theirs = median_time(lambda _: reference(DICE, 2**power), 5)
    yield Row(
        "The same dice: the pooled estimates alone", median_time(members_alone, 5), None, peer, theirs, 2
    )
