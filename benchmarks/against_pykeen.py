"""Rank the same embeddings with PyKEEN's evaluator and with ours. It needs `pip install pykeen`."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

import torch
from pykeen.evaluation import RankBasedEvaluator
from pykeen.models import ERModel
from pykeen.nn import Embedding
from pykeen.nn.init import PretrainedInitializer
from pykeen.triples import KGInfo

from benchmarks.graphs import read_published
from benchmarks.peers import timed
from bengali_kg.embedding.model import Model
from bengali_kg.embedding.ranking import filtered_ranks
from bengali_kg.embedding.recipes import MODELS, TUNED
from bengali_kg.embedding.training import train
from bengali_kg.evaluation.encoding import rank_table
from bengali_kg.evaluation.metrics import fold_metrics, relation_metrics

TOLERANCE = 1e-6  # near ties far down a list may fall differently, since the two sum in another order


def in_pykeen(model: Model) -> ERModel:
    """The vectors of `model` under PyKEEN's own scoring function."""

    def table(rows: torch.Tensor) -> Embedding:
        if model.name == "complex":
            start = PretrainedInitializer(rows.unflatten(1, (-1, 2)))
            return Embedding(max_id=len(rows), shape=rows.shape[1] // 2, dtype=torch.cfloat, initializer=start)
        return Embedding(max_id=len(rows), shape=rows.shape[1], initializer=PretrainedInitializer(rows))

    words, relations = torch.tensor(model.word_vectors), torch.tensor(model.relation_vectors).chunk(2)[0]
    return ERModel(
        triples_factory=KGInfo(len(words), len(relations), create_inverse_triples=False),
        interaction=model.name,
        entity_representations=table(words),
        relation_representations=table(relations),
        random_seed=0,
    )


def largest_gap(folder: Path, name: str, count: int) -> float:
    graph = read_published(folder)
    model, _ = train(name, replace(TUNED, reciprocal=False), graph.vocabulary, graph.train)
    model = replace(model, seen=model.seen | True)  # PyKEEN scores the unseen words too, as zero vectors
    split = graph.ranking(graph.test[:count])
    ranks, our_seconds = timed(lambda: filtered_ranks(model, split))
    ours = fold_metrics(relation_metrics(rank_table(split, ranks)))
    test, known = torch.tensor(split.test), [torch.tensor(split.train)]
    result, seconds = timed(
        lambda: RankBasedEvaluator().evaluate(
            in_pykeen(model), test, 16, use_tqdm=False, additional_filter_triples=known
        )
    )
    theirs = {metric: result.get_metric(f"both.realistic.{metric}") for metric in ours}
    print(f"{name}: {len(ranks):,} ranks in {our_seconds:.1f} s, and in {seconds:.1f} s by PyKEEN")
    for metric in ours:
        print(f"  {metric:12}{ours[metric]:.8f}  {theirs[metric]:.8f}", flush=True)
    return max(abs(ours[metric] - theirs[metric]) for metric in ours)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with train.txt, valid.txt and test.txt")
    parser.add_argument("--triples", type=int, default=None, help="rank only so many test triples")
    arguments = parser.parse_args()
    gap = max(largest_gap(arguments.folder, name, arguments.triples) for name in MODELS)
    print(f"The largest gap is {gap:.1e}.")
    sys.exit(gap > TOLERANCE)
