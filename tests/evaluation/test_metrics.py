import pyarrow as pa
import pytest

from bengali_kg.evaluation.metrics import relation_metrics, summarise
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
