"""From the trained models to their scores."""

from functools import partial
from statistics import mean
from typing import TYPE_CHECKING

import pyarrow as pa

from bengali_kg.embedding.graph import Split
from bengali_kg.embedding.tasks import Progress
from bengali_kg.enrichment.links.texts import ONTOLOGY
from bengali_kg.evaluation.baselines import BASELINES
from bengali_kg.evaluation.encoding import rank_table
from bengali_kg.evaluation.folds import FOLDS, PAPER_PROTOCOL
from bengali_kg.evaluation.leak_free import LEAK_FREE, NO_ONTOLOGY, edges_of
from bengali_kg.evaluation.leakage import measure_leakage
from bengali_kg.evaluation.metrics import paired_differences, relation_metrics, summarise
from bengali_kg.evaluation.new_words import NEW_WORDS, word_rank_table, words_of
from bengali_kg.evaluation.outside import Scorer, synset_ranks, word_ranks
from bengali_kg.evaluation.paper import PUBLISHED
from bengali_kg.evaluation.synsets import edge_rank_table, embedding_ranks, tail_ranks
from bengali_kg.pipeline.declaring import asset
from bengali_kg.pipeline.recording import record_evaluations, record_in, split_facts
from bengali_kg.pipeline.tasks import (
    each_baseline,
    each_experiment,
    each_fold,
    each_of,
    each_ranking,
    each_word_baseline,
)
from bengali_kg.warehouse.artifacts import Artifact
from bengali_kg.warehouse.records import METRIC_HISTORY
from bengali_kg.warehouse.tables import CALIBRATION, COMPARISONS, EVALUATION_SUMMARY, LEAKAGE, METRICS, RANKS

if TYPE_CHECKING:
    from bengali_kg.embedding.model import Model
    from bengali_kg.enrichment.links.profiles import Profiles
    from bengali_kg.enrichment.links.ranker import Ranker
    from bengali_kg.enrichment.words.clues import Clues
    from bengali_kg.enrichment.words.ranker import WordRanker


@asset(LEAKAGE)
def leakage(
    base_senses: pa.Table,
    base_edges: pa.Table,
    triples: pa.Table,
    folds: pa.Table,
    edge_folds: pa.Table,
    training_edges: pa.Table,
) -> pa.Table:
    return measure_leakage(base_senses, base_edges, triples, folds, edge_folds, training_edges)


@asset(RANKS, each=each_of("model", protocol=PAPER_PROTOCOL))
def paper_model_ranks(model: Model, split: Split, device: str, progress: Progress) -> pa.Table:
    from bengali_kg.embedding.ranking import filtered_ranks

    return rank_table(split, filtered_ranks(model, split, device, progress))


@asset(RANKS, each=each_baseline(PAPER_PROTOCOL))
def paper_baseline_ranks(split: Split, model_name: str, progress: Progress) -> pa.Table:
    return rank_table(split, BASELINES[model_name](split, progress=progress))


@asset(RANKS, each=each_of("model", protocol=LEAK_FREE))
def leak_free_model_ranks(
    model: Model,
    base_synsets: pa.Table,
    base_senses: pa.Table,
    training_edges: pa.Table,
    edge_folds: pa.Table,
    fold: int,
    device: str,
    progress: Progress,
) -> pa.Table:
    training, test = edges_of(training_edges, fold), edges_of(edge_folds, fold)
    return edge_rank_table(
        base_synsets, test, embedding_ranks(model, base_synsets, base_senses, training, test, device, progress)
    )


@asset(RANKS, each=each_baseline(LEAK_FREE))
def leak_free_baseline_ranks(
    base_synsets: pa.Table,
    training_edges: pa.Table,
    edge_folds: pa.Table,
    model_name: str,
    fold: int,
    progress: Progress,
) -> pa.Table:
    training, test = edges_of(training_edges, fold), edges_of(edge_folds, fold)
    baseline = partial(BASELINES[model_name], progress=progress)
    return edge_rank_table(base_synsets, test, tail_ranks(baseline, base_synsets, training, test))


@asset(RANKS, each=each_ranking)
def leak_free_ranker_ranks(
    ranker: Ranker,
    profiles: Profiles,
    base_synsets: pa.Table,
    training_edges: pa.Table,
    edge_folds: pa.Table,
    model_name: str,
    fold: int,
    progress: Progress,
) -> pa.Table:
    from bengali_kg.enrichment.links.measuring import ranker_ranks

    training, test = edges_of(training_edges, fold), edges_of(edge_folds, fold)
    without = ONTOLOGY if model_name == NO_ONTOLOGY else ""
    return edge_rank_table(base_synsets, test, ranker_ranks(ranker, profiles, training, test, progress, without))


@asset(RANKS, each=each_of("word_ranker", if_any=True))
def word_ranker_ranks(
    word_ranker: WordRanker,
    clues: Clues,
    base_synsets: pa.Table,
    base_senses: pa.Table,
    base_edges: pa.Table,
    word_folds: pa.Table,
    fold: int,
    progress: Progress,
) -> pa.Table:
    from bengali_kg.enrichment.words.measuring import hidden_word_ranks

    ranks = hidden_word_ranks(
        word_ranker.scores, clues, base_synsets, base_senses, base_edges, words_of(word_folds, fold)
    )
    return word_rank_table(base_synsets, ranks)


@asset(RANKS, each=each_word_baseline)
def word_baseline_ranks(
    clues: Clues,
    base_synsets: pa.Table,
    base_senses: pa.Table,
    base_edges: pa.Table,
    word_folds: pa.Table,
    model_name: str,
    fold: int,
    progress: Progress,
) -> pa.Table:
    from bengali_kg.enrichment.words.measuring import SCORERS, hidden_word_ranks

    ranks = hidden_word_ranks(
        SCORERS[model_name], clues, base_synsets, base_senses, base_edges, words_of(word_folds, fold)
    )
    return word_rank_table(base_synsets, ranks)


# No run has a task for this. `Warehouse.evaluate` gives it some.
@asset(RANKS, each=lambda run: [])
def outside_ranks(
    scorer: Scorer,
    split: Split,
    base_synsets: pa.Table,
    base_senses: pa.Table,
    training_edges: pa.Table,
    edge_folds: pa.Table,
    protocol: str,
    fold: int,
) -> pa.Table:
    if protocol == PAPER_PROTOCOL:
        return rank_table(split, word_ranks(scorer, split))
    training, test = edges_of(training_edges, fold), edges_of(edge_folds, fold)
    return edge_rank_table(base_synsets, test, synset_ranks(scorer, split, base_synsets, base_senses, training, test))


@asset(CALIBRATION, each=each_fold())
def calibration(
    ranker: Ranker, profiles: Profiles, training_edges: pa.Table, edge_folds: pa.Table, fold: int, progress: Progress
) -> pa.Table:
    from bengali_kg.enrichment.links.measuring import ranker_calibration

    return ranker_calibration(ranker, profiles, edges_of(training_edges, fold), edges_of(edge_folds, fold), progress)


@asset(METRICS, each=each_of("ranks"), record=record_evaluations)
def metrics(ranks: pa.Table) -> pa.Table:
    return relation_metrics(ranks)


@asset(COMPARISONS)
def comparisons(ranks: pa.Table) -> pa.Table:
    return paired_differences(ranks)


@asset(EVALUATION_SUMMARY, each=each_experiment, record=record_in(METRIC_HISTORY))
def evaluation_summary(
    metrics: list[pa.Table],
    ranks: list[Artifact],
    model: list[Artifact],
    link_scorer: list[Artifact],
    ranker: list[Artifact],
    word_ranker: list[Artifact],
    folds: Artifact,
    edge_folds: Artifact,
    word_folds: list[Artifact],
    protocol: str,
    model_name: str,
    data: str,
) -> pa.Table:
    trainings = [trained.facts for trained in [*model, *ranker, *word_ranker] if trained.labels["fold"] in FOLDS]
    if not trainings:  # a baseline
        trainings = [{"seconds": 0.0, "device": "cpu"}]
    shared_seconds = sum(shared.facts["seconds"] for shared in link_scorer)
    is_comparable = (data, protocol) == ("bengali", PAPER_PROTOCOL)
    circumstances = {
        "train_seconds": shared_seconds + mean(training["seconds"] for training in trainings),
        "rank_seconds": mean(ranking.facts["seconds"] for ranking in ranks),
        "device": "+".join(sorted({str(training.get("device", "cpu")) for training in trainings})),
        "data": data,
        "published_mrr": PUBLISHED.get(model_name, {}).get("mrr") if is_comparable else None,
        **split_facts(word_folds[0] if protocol == NEW_WORDS else folds if protocol == PAPER_PROTOCOL else edge_folds),
    }
    return pa.Table.from_pylist([summarise(metrics) | circumstances])
