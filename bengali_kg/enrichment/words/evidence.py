"""Why a word is proposed for a synset, in terms that a person can check."""

import numpy as np

from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.words.features import Shortlists
from bengali_kg.enrichment.words.index import Index
from bengali_kg.enrichment.words.ties import SHARP

REASONS = 3
# What each tie says of the word that it leads to, and how strong it must be to be worth saying. The best come first.
SAYS = {
    "sound": ("the synset has the spelling {}", 0),
    "cognate_loose": ("{} is in this synset", 0.8**SHARP),
    "means": ("the dictionary gives {}", 0),
    "meant": ("the dictionary gives it for {}", 0),
    "shared_senses": ("the dictionary lists it beside {}", 0),
    "shared_thesaurus": ("the thesaurus groups it with {}", 0),
    "mentions": ("its definition mentions {}", 0.3),
    "parts_alike": ("it is made like {}", 0.2),
    "spelling_loose": ("it is spelled like {}", 0.8**SHARP),
}
LAST_RESORTS = {
    "shared_meanings": ("the dictionary gives it a meaning of {}", 0),
    "defined_alike": ("it is defined like {}", 0.3),
    "part": ("it contains {}", 0.05),
    "whole": ("it is part of {}", 0.05),
    "synonym_cognate": ("{}, a cognate of a synonym, is in this synset", 0),
    "part_synonym": ("it contains a synonym of {}", 0.05),
}


def evidence(index: Index, lists: Shortlists) -> list[str]:
    """For each row. No word is named twice."""
    reasons: list[dict[str, str]] = [{} for _ in lists.words]
    for tie, (says, least) in (SAYS | LAST_RESORTS).items():
        rows = np.flatnonzero(lists.features[f"{tie}_best"] > least)
        witnesses = lists.witnesses[tie][rows]
        for row, name in zip(
            rows, _parallel(index, witnesses) if "cognate" in tie else index.written(witnesses), strict=True
        ):
            if len(reasons[row]) < (REASONS if tie in SAYS else 1):
                reasons[row].setdefault(name, says.format(name))
    sentences = ("; ".join(own.values()) or "only a loose likeness of spelling points here" for own in reasons)
    return [f"{sentence[0].upper()}{sentence[1:]}." for sentence in sentences]


def _parallel(index: Index, words: Ids) -> list[str]:
    rows = index.parallel.words.select(["language", "word"]).take(words).to_pylist()
    return [f"{row['language'].title()} {row['word']}" for row in rows]
