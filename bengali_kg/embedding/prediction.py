"""A model's best triples among those that the graph lacks."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from bengali_kg.embedding.devices import has_native_bf16
from bengali_kg.embedding.graph import Answers, Ids, Split
from bengali_kg.embedding.model import Model
from bengali_kg.embedding.tiles import UNSEEN, score_tiles

BF16_ERROR = 2**-6  # as a share of |query| |word|: three roundings of 2⁻⁸ each, with room to spare


def best_new_triples(
    model: Model, split: Split, count: int, device: str = "cpu", progress: Callable[[float], None] = lambda done: None
) -> tuple[Ids, NDArray[np.float32]]:
    """The `count` best triples of each relation, and their scores.

    A triple is new if its words differ and nothing in `split` links them, by any relation in either direction. Only
    the heads that have the relation in training are asked, since a model has learned nothing about other queries.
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
    pairs, best = np.empty((0, 2), np.int64), np.empty(0, np.float32)
    if device == "cpu" and len(queries) > count and has_native_bf16():
        queries = _contenders(model, queries, linked, count)
    for heads, scores in _unlinked_scores(model, queries, linked, device, torch.float32):
        # Once `count` pairs are in hand, few rows hold a better one.
        floor = float(best[-1]) if len(best) == count else UNSEEN
        row_best, rows = scores.amax(1).topk(min(count, len(heads)))
        rows = rows[row_best > floor].sort().values
        top, places = scores[rows].flatten().topk(min(count, len(rows) * scores.shape[1]))
        row, tail = np.divmod(places[top > floor].cpu().numpy(), scores.shape[1])
        pairs = np.concatenate([pairs, np.stack([heads[rows.cpu().numpy()[row]], tail], axis=1)])
        best = np.concatenate([best, top[top > floor].cpu().numpy()])
        keep = np.argsort(-best, kind="stable")[:count]
        pairs, best = pairs[keep], best[keep]
    return pairs, best


def _contenders(model: Model, queries: Ids, linked: Answers, count: int) -> Ids:
    """The few queries that can have one of the `count` best pairs, found in bf16, which is several times faster."""
    best = torch.cat([scores.amax(1) for _, scores in _unlinked_scores(model, queries, linked, "cpu", torch.bfloat16)])
    error = BF16_ERROR * model.query_vectors(queries).norm(dim=1) * np.linalg.norm(model.word_vectors, axis=1).max()
    surely_reached = (best - error).topk(count).values[-1]
    return queries[(best + error >= surely_reached).numpy()]


def _unlinked_scores(
    model: Model, queries: Ids, linked: Answers, device: str, dtype: torch.dtype
) -> Iterator[tuple[Ids, Tensor]]:
    """Tiles of heads and their scores, which are -inf for the words that they are linked to."""
    for tile in score_tiles(model, queries, device, dtype):
        heads = queries[tile.part] // model.vocabulary.slots
        tile.scores[tuple(torch.as_tensor(ids, device=device) for ids in linked.to(heads))] = -torch.inf
        yield heads, tile.scores
