"""Placing a word that the wordnet does not have."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from bengali_kg.enrichment.evidence import Evidence, Names
from bengali_kg.enrichment.lexicon import Heads, Lexicon
from bengali_kg.enrichment.network import Network
from bengali_kg.enrichment.pieces import Text
from bengali_kg.enrichment.ranker import Proposer, Ranker
from bengali_kg.wordnet.relations import HYPERNYMY
from bengali_kg.wordnet.release import PARTS_OF_SPEECH

# The link that gives a synset of each part of speech its place.
PLACED_BY = {"noun": HYPERNYMY, "verb": HYPERNYMY, "adjective": "modifies_noun", "adverb": "modifies_verb"}


class Placement(NamedTuple):
    pos: str
    proposals: list[tuple[str, int, float, str]]  # relation, tail_id, confidence, evidence


def place(
    ranker: Ranker, lexicon: Lexicon, synsets: pa.Table, edges: pa.Table, text: Text, pos: str | None
) -> Placement:
    """Without `pos`, the word takes that of the synsets that end like it."""
    profile = lexicon.profile_of_new(text)
    votes = (profile["near_ending"].power(3) + profile["near_spelling"].power(3) + profile["last_part"]).toarray()[0]
    pos = pos or PARTS_OF_SPEECH[np.bincount(lexicon.pos, votes).argmax()]
    if (relation := PLACED_BY[pos]) not in ranker.relations:
        return Placement(pos, [])
    heads = Heads(csr_array((1, len(lexicon)), dtype=np.float32), np.array([PARTS_OF_SPEECH.index(pos)]), profile)
    proposer = Proposer(ranker, lexicon, Network.of(lexicon, edges), relation)
    [tails], [confidence] = proposer.propose(proposer.rank(heads))
    evidence = Evidence(proposer.features, heads, Names(lexicon, synsets))
    written = " ".join([*("_".join(tokens) for tokens in text.words), *text.gloss])
    proposals = [
        (relation, int(lexicon.ids[tail]), float(chance), evidence(0, written, tail))
        for tail, chance in zip(tails, confidence, strict=True)
        if tail >= 0
    ]
    return Placement(pos, proposals)
