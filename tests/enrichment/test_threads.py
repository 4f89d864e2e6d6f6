import threading
import time

import numpy as np
import pytest
from scipy.sparse import random_array

from bengali_kg.enrichment import threads
from bengali_kg.enrichment.links.associations import RARE, Associations
from bengali_kg.enrichment.threads import side_by_side


def test_results_come_in_order_though_the_parts_end_out_of_it(monkeypatch):
    monkeypatch.setattr(threads, "thread_count", lambda: 2)
    second_has_ended = threading.Event()

    def work(part):
        return second_has_ended.wait(10) if part == 0 else second_has_ended.set()

    assert side_by_side(work, [0, 1]) == [True, None]


def test_a_cancelled_task_starts_no_more_parts():
    started = []

    def cancel(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        side_by_side(lambda part: (started.append(part), time.sleep(0.05)), range(500), cancel)
    assert len(started) < 500


def test_associations_are_the_same_whatever_was_asked_before():
    bags, tails = (
        random_array(shape, density=0.2, format="csr", dtype=np.float32, rng=0) for shape in [(30, 40), (30, 9)]
    )
    by_piece = bags.toarray().T
    expected = bags.toarray() @ (by_piece / (by_piece.sum(axis=1, keepdims=True) + RARE)) @ tails.toarray()
    associations = Associations(bags, tails, kept=9)
    for rows in ([3], [3, 4, 20], list(range(30))):
        assert associations.of(bags[rows], 9).toarray() == pytest.approx(expected[rows], abs=1e-5)
