"""The chance that a reviewer accepts a word.

The ranker learns from words that the wordnet has, and most of those were translated from Hindi. A real candidate that
only looks like a Hindi word is often a false friend, and one that the dictionary vouches for is better than it seems.
So a logistic regression weighs the ranker's odds against such signs. `python -m benchmarks.words --refit` gives the
coefficients below, from model-labelled verdicts on real candidates. Reviewers' verdicts then move them.
"""

from collections.abc import Callable

import numpy as np

from bengali_kg.enrichment.logistic import Reals
from bengali_kg.enrichment.sparse import Floats
from bengali_kg.enrichment.words.features import Shortlists
from bengali_kg.enrichment.words.index import Index
from bengali_kg.enrichment.words.ties import SYNONYMS

COEFFICIENTS = {
    "constant": -1.48,
    "odds": 0.40,
    "length": 1.84,
    "frequency": 0.32,
    "known_word": 0.05,
    "known_synonym": 1.15,
    "not_in_dictionary": -0.70,
    "unattested": -0.29,
    "other_pos": -0.40,
    "pos_by_ending": -0.58,
    "translation": 0.84,
    "given_as_synonym": 1.53,
    "mentioned": 0.90,
    "same_cognate": 0.95,
    "cognate_senses": 0.36,
    "parts_alike": 1.57,
    "spelled_alike": 1.39,
    "derived": -0.51,
    "spelling": -0.14,
    "spelling_odds": 0.40,
    "spelling_length": 2.09,
    "spelling_reform": 0.65,
}
PRIOR = np.array(list(COEFFICIENTS.values()))
LONG = 10  # letters. A short word is more often some other word by chance
_SAME_BUT_FOR_LENGTH = str.maketrans("ীূঈঊণ", "িুইউন")  # the letters that reforms of spelling have changed


def confidence_inputs(index: Index, lists: Shortlists, odds: Floats) -> Reals:
    """(rows, coefficients)"""
    feature, is_spelling = lists.features, lists.features["sound_best"] > 0
    length = feature["length"].clip(max=LONG) / LONG
    synonyms = index.own.senses[lists.words] @ index.members
    has_a_synonym = synonyms.multiply(index.members[lists.synsets]).sum(axis=1) > 0
    inputs = {
        "constant": np.ones(len(odds)),
        "odds": odds.clip(max=4) * ~is_spelling,
        "length": length,
        "frequency": np.log10(feature["frequency"] + 0.01) / 2,
        "known_word": index.is_member[lists.words],
        "known_synonym": has_a_synonym,
        "not_in_dictionary": index.is_headword.any() & ~index.is_headword[lists.words],
        "unattested": (feature["frequency"] == 0) & ~index.is_headword[lists.words],
        "other_pos": feature["pos_by_dictionary"] < 0,
        "pos_by_ending": feature["pos_by_ending"],
        "translation": index.sizes[lists.synsets] == 0,
        "given_as_synonym": sum(feature[f"{tie}_best"] for tie in SYNONYMS) > 0,
        "mentioned": feature["mentions_best"],
        "same_cognate": feature["cognate_close_best"] == 1,
        "cognate_senses": np.log1p(feature["cognate_senses"]),
        "parts_alike": feature["parts_alike_best"].clip(max=1),
        "spelled_alike": feature["spelling_close_best"],
        "derived": _compared(index, lists, "spelling_loose", _is_derived) * ~is_spelling,
        "spelling": is_spelling,
        "spelling_odds": odds.clip(-6, 4) * is_spelling,
        "spelling_length": length * is_spelling,
        "spelling_reform": _compared(index, lists, "sound", _is_reformed),
    }
    return np.stack([inputs[name] for name in COEFFICIENTS], axis=1, dtype=np.float64)


def _compared(index: Index, lists: Shortlists, tie: str, holds: Callable[[str, str], bool]) -> Reals:
    """1 where something holds of the word and of the synset's word that the tie leads to."""
    rows, keys, found = np.flatnonzero(lists.witnesses[tie] >= 0), index.clues.words["key"], np.zeros(len(lists.words))
    ours, theirs = (keys.take(words[rows]).to_pylist() for words in (lists.words, lists.witnesses[tie]))
    found[rows] = list(map(holds, ours, theirs, strict=True))
    return found


def _is_reformed(new: str, old: str) -> bool:
    return new.translate(_SAME_BUT_FOR_LENGTH) == old.translate(_SAME_BUT_FOR_LENGTH)


def _is_derived(one: str, other: str) -> bool:
    """As তাইওয়ানী is from তাইওয়ান, with which it shares no sense."""
    return abs(len(one) - len(other)) == 1 and (one.startswith(other) or other.startswith(one))
