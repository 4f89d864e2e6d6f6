import numpy as np
import pytest

from bengali_kg import UserError, Warehouse
from tests.helpers import query, run_steps

RANKS = """
    SELECT rank FROM ranks WHERE model = ? AND protocol = ? ORDER BY fold, head, relation, tail, head_id, tail_id, side
"""


def ours_in_disguise(warehouse):
    """It gives the scores of ComplEx, fold after fold."""
    [(recipe,)] = query(warehouse.path, "SELECT DISTINCT recipe FROM runs")
    models = (
        warehouse.model("complex", fold=fold, protocol=protocol, recipe=recipe)
        for protocol in ("paper", "leak_free")
        for fold in (1, 2, 3)
    )

    def scorer(train, words, relations):
        model = next(models)
        assert (model.vocabulary.seen_in(train) == model.seen).all()

        def score(given, asked, side):
            slots = asked if side == "tail" else model.vocabulary.head_slots[asked]
            queries = model.query_vectors(given * model.vocabulary.slots + slots).double().numpy()
            return np.einsum("qd,wd->qw", queries, model.word_vectors.astype(float))

        return score

    return scorer


def test_an_outside_model_is_ranked_as_ours_are_and_outlasts_a_run(built):
    warehouse = Warehouse(built)
    summary = warehouse.evaluate(ours_in_disguise(warehouse), "mine")
    assert list(summary.protocol) == ["paper", "leak_free"]
    run_steps(built, "ranks", "metrics")
    for protocol in summary.protocol:
        mine, ours = (np.array(query(built, RANKS, model, protocol)) for model in ("mine", "complex"))
        assert (mine == ours).mean() > 0.98  # rounding may part a tie
    sql = "SELECT max(abs(difference)) FROM comparisons WHERE (model, other_model) = ('mine', 'complex')"
    assert query(built, sql)[0][0] < 0.001
    run_steps(built, "folds", split_seed=1)
    assert not query(built, RANKS, "mine", "paper")


@pytest.mark.parametrize(
    ("name", "scores", "cause"),
    [
        ("complex", None, "none of ours"),
        ("mine", lambda rows, words: np.zeros(rows), "in the shape"),
        ("mine", lambda rows, words: np.full((rows, words), np.nan), "not finite"),
    ],
)
def test_a_faulty_scorer_is_refused_and_leaves_nothing(built, name, scores, cause):
    before = query(built, "FROM evaluation_summary ORDER BY ALL")
    with pytest.raises(UserError, match=cause):
        Warehouse(built).evaluate(lambda train, words, _: lambda given, *_: scores(len(given), len(words)), name)
    assert query(built, "FROM evaluation_summary ORDER BY ALL") == before
