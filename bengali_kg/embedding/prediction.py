"""A model's best triples among those that the graph lacks."""

from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import NDArray

from bengali_kg.embedding.blocks import UNSEEN, Candidates
from bengali_kg.embedding.graph import Answers, Ids, Split
from bengali_kg.embedding.model import Model

FIRST_FEW = 256  # queries, which are scored in full to set a floor for the others
MOST_SCORES = 2_500_000_000  # for a relation, or else the time would grow with the square of the graph


def best_new_triples(
    model: Model, split: Split, count: int, device: str = "cpu", progress: Callable[[float], None] = lambda done: None
) -> tuple[Ids, NDArray[np.float32]]:
    """The `count` best triples of each relation, and their scores.

    A triple is new if its words differ and nothing in `split` links them, by any relation in either direction. Only
    the heads that have the relation in training are asked, since a model has learned nothing about other queries.
    Of a large graph, only those with the longest queries are.
    """
    vocabulary = split.vocabulary
    known, every_word = split.known(), np.arange(len(vocabulary.words))
    linked = Answers.distinct(
        np.concatenate([known.query // vocabulary.slots, every_word]),
        np.concatenate([known.word, every_word]),
        len(every_word),
    )
    trained = np.unique(vocabulary.queries(split.train)[0])
    triples, scores = [], []
    for relation, name in enumerate(vocabulary.relations):
        queries = trained[trained % vocabulary.slots == relation]
        # A symmetric pair can be found from both of its ends.
        symmetric = name in vocabulary.symmetric
        pairs, score = _best_pairs(model, queries, linked, 2 * count if symmetric else count, device)
        pairs = np.sort(pairs) if symmetric else pairs
        first = np.sort(np.unique(pairs, axis=0, return_index=True)[1])[:count]
        triples.append(np.insert(pairs[first], 1, relation, axis=1))
        scores.append(score[first])
        progress(relation / len(vocabulary.relations))
    return np.concatenate(triples), np.concatenate(scores)


def _best_pairs(
    model: Model, queries: Ids, linked: Answers, count: int, device: str
) -> tuple[Ids, NDArray[np.float32]]:
    """The best (head, tail) pairs, and their scores in descending order."""
    pairs, best, floor = np.empty((0, 2), np.int64), np.empty(0, np.float32), UNSEEN
    # A longer query is somewhat likelier to have one of the best pairs, and so to raise the floor.
    queries = queries[np.argsort(-model.query_vectors(queries).norm(dim=1).numpy(), kind="stable")]
    queries = queries[: max(FIRST_FEW, MOST_SCORES // len(model.seen))]
    candidates = Candidates(model, queries, device)
    for part in candidates.parts(first=FIRST_FEW):
        heads = queries[part] // model.vocabulary.slots
        for block in candidates.blocks(part, torch.full((len(heads),), floor, device=device), linked.to(heads)):
            [rows] = (block.scores.amax(1) > floor).nonzero().T
            if len(rows):
                scores = block.scores[rows].flatten()
                top, places = scores.topk(min(count, int((scores > floor).sum())))
                asking, tails = block.rows[rows][places // len(block.words)], block.words[places % len(block.words)]
                found = np.stack([heads[asking.cpu().numpy()], tails.cpu().numpy()], axis=1)
                pairs, best = np.concatenate([pairs, found]), np.concatenate([best, top.cpu().numpy()])
                keep = np.argsort(-best, kind="stable")[:count]
                pairs, best = pairs[keep], best[keep]
                floor = float(best[-1]) if len(best) == count else UNSEEN
    return pairs, best
