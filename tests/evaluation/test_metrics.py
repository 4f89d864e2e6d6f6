import numpy as np
import pyarrow as pa
import pytest

from bengali_kg.evaluation.metrics import paired_differences, relation_metrics, summarise
from tests.helpers import rows


def test_metrics_of_hand_worked_ranks():
    first = relation_metrics(
        pa.table(
            {"relation": ["a", "a", "a", "b"], "rank": [1, 1.5, 12, 4], "words_linked": [True, False, False, False]}
        )
    )
    assert rows(first) == [
        ("a", 3, pytest.approx(1.75 / 3), 1 / 3, 2 / 3, 2 / 3, 1, 1, pytest.approx(0.375)),
        ("b", 1, 0.25, 0, 0, 1, 0, None, 0.25),
    ]
    summary = summarise([first, relation_metrics(pa.table({"relation": ["a"], "rank": [1.0], "words_linked": [True]}))])
    assert summary["mrr"] == pytest.approx((0.5 + 1) / 2)  # queries weigh the same within a fold, and folds overall
    assert summary["mrr_std"] == pytest.approx(0.5 / 2**0.5)


def test_a_difference_has_the_interval_of_its_heads_sums():
    random = np.random.default_rng(0)
    ranks = {name: random.integers(1, worst, 200).astype(float) for name, worst in [("good", 4), ("poor", 9)]}
    same = {"protocol": "paper", "recipe": "tuned", "engine": "torch", "fold": 1}
    rows = [
        same | {"model": name, "head": str(place // 2), "rank": rank}
        for name, own in ranks.items()
        for place, rank in enumerate(own)
    ]
    ahead, behind = paired_differences(pa.Table.from_pylist(rows)).to_pylist()
    gains = (1 / ranks["good"] - 1 / ranks["poor"]).reshape(100, 2).mean(axis=1)
    margin = 1.96 * gains.std() / 10
    assert (ahead["low"], ahead["high"]) == pytest.approx((gains.mean() - margin, gains.mean() + margin), abs=1e-5)
    assert (behind["model"], behind["low"]) == ("poor", -ahead["high"])
