"""Rules that learn nothing, ranked like the models: filtered, among all words, with ties at their mean rank."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from bengali_kg.embedding.graph import Answers, Ids, Split

Ranks = NDArray[np.float64]


def popularity(split: Split) -> Ranks:
    """Order the words by how often they stand on the asked side of the relation in training."""
    nothing = np.empty(0, np.int64)
    return _ranks(split, favoured=Answers(nothing, nothing))


def inverse_lookup(split: Split) -> Ranks:
    """Put first the words for which training has the inverse triple, then go by popularity."""
    inverse = inverse_relations(split)
    head, relation, tail = split.train.T
    implied = [np.stack([tail, np.full_like(tail, r), head], axis=1)[relation == s] for r, s in inverse.items()]
    return _ranks(split, favoured=Answers.of(split.vocabulary, np.concatenate([split.train[:0], *implied])))


BASELINES: dict[str, Callable[[Split], Ranks]] = {"popularity": popularity, "inverse_lookup": inverse_lookup}


def inverse_relations(split: Split) -> dict[int, int]:
    """For each relation, the one that most often runs back along its training triples, if any does for half of them."""
    head, relation, tail = split.train.T
    words, relations = len(split.vocabulary.words), len(split.vocabulary.relations)
    triple, back = Answers.distinct(head * words + tail, relation, relations).to(tail * words + head)
    counts = np.bincount(relation[triple] * relations + back, minlength=relations**2).reshape(relations, relations)
    totals = np.bincount(relation, minlength=relations)
    return {r: int(counts[r].argmax()) for r in range(relations) if 2 * counts[r].max() >= totals[r] > 0}


def _ranks(split: Split, favoured: Answers) -> Ranks:
    """Ranks by popularity, with the `favoured` answers of each query ahead of all others.

    Scoring every word for every query would be slow. A query differs from the others of its slot only in its known
    and its favoured words, so count the words ahead of the target in the slot's order, and correct for those few.
    """
    slots, words = split.vocabulary.slots, len(split.vocabulary.words)
    train, known = Answers.of(split.vocabulary, split.train), split.known()
    counts = np.bincount(train.query % slots * words + train.word, minlength=slots * words).reshape(slots, words)
    bonus = counts.max() + 1
    queries, targets = split.vocabulary.queries(split.test)
    known_pairs, favoured_pairs = (answers.query * words + answers.word for answers in (known, favoured))
    score = counts[queries % slots, targets] + bonus * np.isin(queries * words + targets, favoured_pairs)

    def ahead_among(pairs: Ids, added: int = 0) -> Ranks:
        query, word = np.divmod(pairs, words)
        return _ahead(query, counts[query % slots, word] + added, queries, score)

    rivals = favoured_pairs[~np.isin(favoured_pairs, known_pairs)]
    everyone = _ahead(np.repeat(np.arange(slots), words), counts.ravel(), queries % slots, score)
    return 1 + everyone - ahead_among(known_pairs) - ahead_among(rivals) + ahead_among(rivals, bonus)


def _ahead(groups: Ids, scores: Ids, target_groups: Ids, target_scores: Ids) -> Ranks:
    """For each target, how many scores of its group are higher, plus half of those that are equal."""
    span = max(scores.max(initial=0), target_scores.max()) + 1
    ordered, targets = np.sort(groups * span + scores), target_groups * span + target_scores
    middle = (np.searchsorted(ordered, targets) + np.searchsorted(ordered, targets, side="right")) / 2
    return np.searchsorted(ordered, (target_groups + 1) * span) - middle
