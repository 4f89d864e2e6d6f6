"""Ranking all synsets for words that are hidden from the wordnet."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from bengali_kg.enrichment.sparse import Floats, matrix, row_ids, values_of
from bengali_kg.enrichment.words.clues import Clues
from bengali_kg.enrichment.words.features import Features, Shortlists
from bengali_kg.enrichment.words.index import Index
from bengali_kg.evaluation.new_words import without_words

type Scorer = Callable[[Shortlists], Floats]

SCORERS: dict[str, Scorer] = {
    "spelling": lambda lists: _or_unranked(
        lists.features["spelling_loose_best"] + lists.features["spelling_runs_best"]
    ),
    "cognate": lambda lists: _or_unranked(lists.features["cognate_loose_best"] + lists.features["cognate_runs_best"]),
    "tie_vote": lambda lists: lists.features["promise"],
}


def hidden_word_ranks(
    scorer: Scorer, clues: Clues, synsets: pa.Table, senses: pa.Table, edges: pa.Table, hidden: pa.Table
) -> pa.Table:
    """For each `hidden` word, the rank of the best of its synsets, leaving out its others.

    A synset that hiding has left without a word would give itself away. It is not ranked, and nor is a word that has
    only such synsets. One that is off the shortlist comes last of all.
    """
    clues, ids = clues.knowing(hidden["word"])
    index = Index(clues, synsets, without_words(senses, hidden), edges)
    answers = index.rows(hidden["synset_id"])
    asked = index.sizes[answers] > 0
    truth = matrix(ids[asked], answers[asked], index.own.senses.shape)
    words, first = np.unique(ids[asked], return_index=True)

    ranks, found = np.full(len(index.clues), float(np.count_nonzero(index.sizes))), np.zeros(len(index.clues), int)
    found[row_ids(truth)] = truth.indices
    for lists in Features(index).shortlists(words):
        scores, is_right = scorer(lists), values_of(truth, lists.words, lists.synsets) > 0
        best = np.full(len(ranks), -np.inf)
        np.maximum.at(best, lists.words[is_right], scores[is_right])
        rivals = ~is_right * (np.sign(scores - best[lists.words].clip(-1e9)) + 1) / 2  # a tie counts a half
        listed = np.isfinite(best)
        ranks[listed] = 1 + np.bincount(lists.words, rivals, len(ranks))[listed]
        is_best = is_right & (scores == best[lists.words])
        found[lists.words[is_best]] = lists.synsets[is_best]
    written = hidden["word"].filter(asked).take(first)
    return pa.table({"word": written, "synset_id": index.ids[found[words]], "rank": ranks[words]})


def _or_unranked(likeness: Floats) -> Floats:
    return np.where(likeness > 0, likeness, -np.inf)
