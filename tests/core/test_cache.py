import contextvars
import gc
import threading
import tracemalloc
import weakref

import numpy as np
import pytest

from sodesk.core.cache import Cache, by_identity, by_value, cached_property
from sodesk.core.footprint import footprint

MB = 1_000_000


class Lazy:
    def __init__(self, source=None):
        self.source = source

    @cached_property
    def figures(self):
        return np.ones(MB // 8)


def owned_by(cache, action):
    def run():
        cache.use()
        return action()

    return contextvars.copy_context().run(run)


@pytest.mark.parametrize(
    "make",
    [
        lambda: [np.ones(10_000)[:5] for _ in range(100)],
        lambda: {f"node {i}": (float(i), [i + 1000.5] * 4) for i in range(50_000)},
        lambda: (lambda shared: [Lazy(shared) for _ in range(5000)])(np.ones(MB)),
    ],
)
def test_a_footprint_is_near_what_was_allocated(make):
    tracemalloc.start()
    value = make()
    allocated = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert footprint(value)[0] == pytest.approx(allocated, rel=0.3)


def test_results_that_have_grown_past_the_size_are_dropped_oldest_first():
    cache = Cache(3.5 * MB, busy_thread=threading.current_thread())
    make = by_value(100)(Lazy)
    results = [weakref.ref(owned_by(cache, lambda i=i: make(i))) for i in range(10)]
    assert cache.trim() < MB
    for result in results:
        assert len(result().figures)
    assert 3 * MB < cache.trim() < 3.5 * MB
    assert [result() is not None for result in results] == [False] * 7 + [True] * 3


def test_what_is_in_use_stays_with_all_that_it_was_made_from():
    cache = Cache(1, busy_thread=threading.current_thread())
    compiled = by_value(4)(Lazy)
    analysed = by_identity(4)(Lazy)
    first = owned_by(cache, lambda: compiled("tree"))
    assert len(first.figures)
    cache.trim()
    owned_by(cache, lambda: analysed(first))
    cache.trim()
    assert owned_by(cache, lambda: compiled("tree")) is first


def test_results_go_with_their_owner():
    make = by_value(4)(Lazy)
    cache = Cache()
    result = weakref.ref(owned_by(cache, lambda: make(1)))
    assert owned_by(cache, lambda: make(1)) is result() is not make(1)
    del cache
    gc.collect(0)
    assert result() is None


def test_one_instance_does_not_wait_for_another():
    entered = threading.Event()
    released = threading.Event()

    class Tree:
        @cached_property
        def value(self):
            if self is large:
                entered.set()
                return released.wait(10)
            return True

    large = Tree()
    worker = threading.Thread(target=lambda: large.value)
    worker.start()
    entered.wait(10)
    assert Tree().value
    released.set()
    worker.join()
    assert large.value
