"""The steps that fit the ranker, measure its confidence, and make its suggestions."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pyarrow as pa

from bengali_kg.build.context import Build, table_code
from bengali_kg.build.folds import FoldData
from bengali_kg.build.models import log_training, train_all, training_code, training_plan
from bengali_kg.evaluation.folds import FOLDS
from bengali_kg.evaluation.leak_free import LEAK_FREE, WHOLE, edges_of, without_pairs, word_graph
from bengali_kg.recipes import RANKER_EMBEDDING
from bengali_kg.review.state import ReviewState
from bengali_kg.settings.model import Choice
from bengali_kg.warehouse.artifacts import Artifact, Plan
from bengali_kg.warehouse.code import code_version
from bengali_kg.warehouse.records import SUGGESTION_HISTORY
from bengali_kg.warehouse.snapshots import add_to_snapshot
from bengali_kg.wordnet.links import edge_table

RANKERS_AT_A_TIME = 2  # each holds a gigabyte or so of features
LABELS = {"protocol": LEAK_FREE, "model": "ranker", "recipe": "tuned", "engine": "torch"}


def ranker(build: Build) -> list[Artifact]:
    """A ranker for each fold, and one for the whole wordnet. Each has an embedding of its own, cached apart."""
    lexicon, data = _lexicon(build), FoldData(build)
    inputs = data.inputs("senses", "training_edges", "edge_validation")

    def edges(plan: Plan) -> pa.Table:
        return without_pairs(edges_of(data.table("training_edges"), plan.labels["fold"]), data.table("edge_validation"))

    choice = Choice("ranker", "torch", RANKER_EMBEDDING)
    plans = [
        training_plan(
            build, "embedding", training_code(), inputs, choice, protocol=LEAK_FREE, model="complex", fold=fold
        )
        for fold in (*FOLDS, WHOLE)
    ]
    embeddings = train_all(build, plans, lambda plan: word_graph(data.table("senses"), edges(plan)))

    def task(plan: Plan) -> Callable[..., Any]:
        from bengali_kg.enrichment.fitting import fit_ranker

        senses, validation = data.table("senses"), data.table("edge_validation")
        embedding, unseen = data.model(plan, "embedding"), float(plan.labels["fold"] != WHOLE)
        return partial(fit_ranker, data.lexicon, senses, edges(plan), validation, embedding, unseen)

    def keep(plan: Plan, fitted: Any, seconds: float) -> Artifact:
        return build.store.add(plan, fitted.save, **log_training(build, plan, seconds, device="cpu"))

    code = code_version("bengali_kg.enrichment.fitting", without_pairs.__module__)
    plans = [
        Plan("ranker", code, [*inputs, lexicon, embedding], labels=LABELS | {"fold": embedding.labels["fold"]})
        for embedding in embeddings
    ]
    return build.in_parallel(plans, task, keep, most=RANKERS_AT_A_TIME)


def calibration(build: Build) -> list[Artifact]:
    data, code = FoldData(build), table_code("bengali_kg.enrichment.measuring", edges_of.__module__)
    inputs = data.inputs("lexicon", "training_edges", "edge_folds")
    plans = [
        Plan("calibration", code, [*inputs, data.current.one("ranker", fold=fold)], labels={"fold": fold})
        for fold in FOLDS
    ]

    def task(plan: Plan) -> Callable[..., Any]:
        from bengali_kg.enrichment.measuring import ranker_calibration

        return partial(ranker_calibration, data.ranker(plan), data.lexicon, *data.edges(plan))

    return build.in_parallel(plans, task, lambda plan, rows, seconds: build.add(plan, rows))


def suggestions(build: Build) -> list[Artifact]:
    """Proposals for the wordnet as reviewers have left it: with the links they accepted, without those they decided."""
    data, review = FoldData(build), ReviewState.of(build.store)
    inputs = [*data.inputs("lexicon", "synsets", "edges"), data.current.one("ranker", fold=WHOLE)]
    code = table_code("bengali_kg.enrichment.suggestions", ReviewState.__module__)

    def task(plan: Plan) -> Callable[..., Any]:
        from bengali_kg.enrichment.suggestions import suggest_links

        edges, decided = review.apply(data.table("edges")), edge_table(review.decided)
        return partial(
            suggest_links, data.ranker(plan), data.lexicon, data.table("synsets"), edges, decided, review.roots
        )

    plan = Plan("suggestions", code, inputs, review._asdict())
    [made] = build.in_parallel([plan], task, lambda plan, rows, seconds: build.add(plan, rows))
    add_to_snapshot(build.store, SUGGESTION_HISTORY, data.current.release, build.read(made))
    return [made]


def _lexicon(build: Build) -> Artifact:
    plan = Plan("lexicon", code_version("bengali_kg.enrichment.lexicon"), build.inputs("synsets"))

    def task(plan: Plan) -> Callable[..., Any]:
        from bengali_kg.enrichment.lexicon import Lexicon

        synsets = build.read(plan.inputs[0])
        return lambda progress: Lexicon.of(synsets)

    return build.in_parallel([plan], task, lambda plan, lexicon, seconds: build.store.add(plan, lexicon.save))[0]
