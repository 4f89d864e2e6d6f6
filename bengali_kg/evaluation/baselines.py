"""Rules that learn nothing, ranked like the models: filtered, among all words, with ties at their mean rank."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bengali_kg.embedding.graph import Answers, Ids, Split
from bengali_kg.embedding.tasks import Progress
from bengali_kg.wordnet.triples import SYNONYMY

if TYPE_CHECKING:
    from scipy.sparse import csr_array

type Ranks = NDArray[np.float64]
type Eligible = NDArray[np.bool_] | None  # (slots, words): the others tie for last
type Votes = Callable[[int, Ids], csr_array]  # for a slot and the words that ask in it: (queries, words) whole numbers

CHUNK = 1000  # queries whose votes are held at a time


def popularity(split: Split, eligible: Eligible = None, progress: Progress = lambda done: None) -> Ranks:
    """Order the words by how often they stand on the asked side of the relation in training."""
    nothing = _by_slot(split, split.train[:0])
    return _ranks(split, eligible, progress, lambda slot, words: nothing[slot][words])


def inverse_lookup(split: Split, eligible: Eligible = None, progress: Progress = lambda done: None) -> Ranks:
    """Put first the words for which training has the inverse triple, then go by popularity."""
    inverted = _by_slot(split, _inverted(split))
    return _ranks(split, eligible, progress, lambda slot, words: inverted[slot][words])


def synonym_vote(split: Split, eligible: Eligible = None, progress: Progress = lambda done: None) -> Ranks:
    """The inverse triple, then the number of links among the two words' synonyms, then popularity."""
    from scipy.sparse import eye_array

    relations = split.vocabulary.relations
    inverted, linked = _by_slot(split, _inverted(split)), _by_slot(split, split.train)
    synonyms = eye_array(len(split.vocabulary.words), dtype=np.int64, format="csr")
    if SYNONYMY in relations:
        synonyms = (synonyms + linked[relations.index(SYNONYMY)]).sign()

    def votes(slot: int, words: Ids) -> csr_array:
        links = synonyms[words] @ linked[slot] @ synonyms
        return links + inverted[slot][words] * (links.data.max(initial=0) + 1)

    return _ranks(split, eligible, progress, votes)


BASELINES: dict[str, Callable[..., Ranks]] = {
    "popularity": popularity,
    "inverse_lookup": inverse_lookup,
    "synonym_vote": synonym_vote,
}


def inverse_relations(split: Split) -> dict[int, int]:
    """For each relation, the one that most often runs back along its training triples, if any does for half of them."""
    head, relation, tail = split.train.T
    words, relations = len(split.vocabulary.words), len(split.vocabulary.relations)
    triple, back = Answers.distinct(head * words + tail, relation, relations).to(tail * words + head)
    counts = np.bincount(relation[triple] * relations + back, minlength=relations**2).reshape(relations, relations)
    totals = np.bincount(relation, minlength=relations)
    return {r: int(counts[r].argmax()) for r in range(relations) if 2 * counts[r].max() >= totals[r] > 0}


def _inverted(split: Split) -> Ids:
    """The triples that those of training imply, as their inverses."""
    head, relation, tail = split.train.T
    inverses = inverse_relations(split).items()
    implied = [np.stack([tail, np.full_like(tail, r), head], axis=1)[relation == s] for r, s in inverses]
    return np.concatenate([split.train[:0], *implied])


def _by_slot(split: Split, triples: Ids) -> list[csr_array]:
    """For each slot, (words, words): 1 where `triples` give the second as an answer for the first."""
    from scipy.sparse import csr_array

    answers, size = Answers.of(split.vocabulary, triples), len(split.vocabulary.words)
    asking, slots = np.divmod(answers.query, split.vocabulary.slots)
    masks = (slots == slot for slot in range(split.vocabulary.slots))
    return [csr_array((np.ones(own.sum(), np.int64), (asking[own], answers.word[own])), (size, size)) for own in masks]


def _ranks(split: Split, eligible: Eligible, progress: Progress, votes: Votes) -> Ranks:
    """Ranks by `votes`, and by popularity where those are equal."""
    vocabulary = split.vocabulary
    trained, known = (
        _by_slot(split, split.train),
        _by_slot(split, vocabulary.mirrored(np.concatenate([split.train, split.test]))),
    )
    queries, targets = split.questions()
    asking, slots = np.divmod(queries, vocabulary.slots)
    ranks = np.empty(len(queries))
    for slot in np.unique(slots).tolist():
        plain = (1 + trained[slot].sum(axis=0)) * (True if eligible is None else eligible[slot])
        in_slot = np.flatnonzero(slots == slot)
        in_slot = in_slot[np.argsort(asking[in_slot], kind="stable")]
        for chunk in np.split(in_slot, range(CHUNK, len(in_slot), CHUNK)):
            words, rows = np.unique(asking[chunk], return_inverse=True)
            ranks[chunk] = _chunk_ranks(plain, votes(slot, words), known[slot][words], rows, targets[chunk])
        progress(slot / vocabulary.slots)
    return ranks


def _chunk_ranks(plain: Ids, votes: csr_array, known: csr_array, rows: Ids, targets: Ids) -> Ranks:
    """The rank of each target in its row. `plain` is each word's score without votes; 0 where it may get none.

    Scoring every word for every query would be slow. A query differs from the others of its slot only in its known
    words and those with votes. So count the words ahead of the target by `plain`, and correct for those few.
    """
    vote = (plain.max() + 1) * (plain > 0)
    target_scores = plain[targets] + vote[targets] * votes[rows, targets]
    rivals, filtered = (votes - votes.multiply(known)).tocoo(), known.tocoo()
    everyone = _ahead(np.zeros_like(plain), plain, np.zeros_like(rows), target_scores)
    known_ahead = _ahead(filtered.row, plain[filtered.col], rows, target_scores)
    without_votes = _ahead(rivals.row, plain[rivals.col], rows, target_scores)
    with_votes = _ahead(rivals.row, plain[rivals.col] + vote[rivals.col] * rivals.data, rows, target_scores)
    return 1 + everyone - known_ahead - without_votes + with_votes


def _ahead(groups: Ids, scores: Ids, target_groups: Ids, target_scores: Ids) -> Ranks:
    """For each target, how many scores of its group are higher, plus half of those that are equal."""
    span = max(scores.max(initial=0), target_scores.max()) + 1
    ordered, targets = np.sort(groups.astype(np.int64) * span + scores), target_groups * span + target_scores
    middle = (np.searchsorted(ordered, targets) + np.searchsorted(ordered, targets, side="right")) / 2
    return np.searchsorted(ordered, (target_groups + 1) * span) - middle
