"""Ranking anyone's model by the rules that hold for ours. All that we know of it is the scores that it gives."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from bengali_kg.base.errors import UserError
from bengali_kg.embedding.graph import Ids, Split
from bengali_kg.evaluation.baselines import Eligible, Ranks
from bengali_kg.evaluation.synsets import asking_slots, plain_relations, tail_ranks, word_means

OUTSIDE = "outside"  # its recipe and its engine
CHUNK = 256  # queries
LAST = np.finfo(np.float64).min

# For some words, a relation for each, and "tail" or "head": (words given, all words) scores of that side.
type Score = Callable[[Ids, Ids, str], ArrayLike]
# It trains on (n, 3) triples, which are numbered by the lists of words and of relations.
type Scorer = Callable[[Ids, list[str], list[str]], Score]
type Scores = Callable[[Ids], NDArray[np.float64]]  # (queries, candidates)


def word_ranks(scorer: Scorer, split: Split) -> Ranks:
    return _ranks(_trained(scorer, split), split, split.vocabulary.seen_in(split.train))


def synset_ranks(
    scorer: Scorer, words: Split, synsets: pa.Table, senses: pa.Table, training: pa.Table, test: pa.Table
) -> Ranks:
    """Two synsets have the mean score of the pairs of their words."""
    of_words, vocabulary = _trained(scorer, words), words.vocabulary
    means = word_means(vocabulary.words, vocabulary.seen_in(words.train), senses, synsets["synset_id"].to_numpy())

    def rank(split: Split, eligible: Eligible) -> Ranks:
        slots = asking_slots(vocabulary, plain_relations(split))

        def scores(queries: Ids) -> NDArray[np.float64]:
            heads, relations = np.divmod(queries, split.vocabulary.slots)
            found = np.zeros((len(queries), len(vocabulary.words)))
            for row, (head, slot) in enumerate(zip(heads, slots[relations], strict=True)):
                if slot >= 0 and len(own := means[[head]].indices.astype(np.int64)):
                    found[row] = of_words(own * vocabulary.slots + slot).mean(axis=0)
            return found @ means.T

        return _ranks(scores, split, np.diff(means.indptr) > 0, eligible)

    return tail_ranks(rank, synsets, training, test)


def _trained(scorer: Scorer, split: Split) -> Scores:
    words, relations = split.vocabulary.words, split.vocabulary.relations
    score = scorer(split.train.copy(), list(words), list(relations))

    def scores(queries: Ids) -> NDArray[np.float64]:
        given, slots = np.divmod(queries, split.vocabulary.slots)
        found = np.empty((len(queries), len(words)))
        for side, rows in {"tail": slots < len(relations), "head": slots >= len(relations)}.items():
            if rows.any():
                theirs = np.asarray(score(given[rows], slots[rows] % len(relations), side))
                if theirs.shape != (wanted := (int(rows.sum()), len(words))):
                    raise UserError(f"The scorer must score every word, in the shape {wanted}, not {theirs.shape}.")
                found[rows] = theirs
        if not np.isfinite(found).all():
            raise UserError("The scorer gave a score that is not finite, so its answers can't be ranked.")
        return found

    return scores


def _ranks(scores: Scores, split: Split, seen: NDArray[np.bool_], eligible: Eligible = None) -> Ranks:
    """What is unseen or not eligible ties for last."""
    asked, answers = split.questions()
    known, ranks = split.known(), np.empty(len(asked))
    for start in range(0, len(asked), CHUNK):
        queries, targets = asked[start : start + CHUNK], answers[start : start + CHUNK]
        counts = seen if eligible is None else seen & eligible[queries % split.vocabulary.slots]
        rows = np.where(counts, scores(queries), LAST)
        own = np.take_along_axis(rows, targets[:, None], axis=1)
        rows[known.to(queries)] = -np.inf
        ranks[start : start + CHUNK] = 1 + (rows > own).sum(axis=1) + (rows == own).sum(axis=1) / 2
    return ranks
