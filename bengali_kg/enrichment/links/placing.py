"""Where some given words could be attached, each as a new synset."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from bengali_kg.base.relational import query
from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.links.evidence import Evidence, Names
from bengali_kg.enrichment.links.network import Network
from bengali_kg.enrichment.links.pieces import texts_of
from bengali_kg.enrichment.links.profiles import Heads, Profile, Profiles
from bengali_kg.enrichment.links.queries import CHUNK
from bengali_kg.enrichment.links.ranker import Proposer, Ranker
from bengali_kg.enrichment.sparse import matrix
from bengali_kg.wordnet.relations import HYPERNYMY
from bengali_kg.wordnet.release import PARTS_OF_SPEECH

# The link that gives a synset of each part of speech its place.
PLACED_BY = {"noun": HYPERNYMY, "verb": HYPERNYMY, "adjective": "modifies_noun", "adverb": "modifies_verb"}


ATTACHMENTS = pa.schema(
    {
        "query": pa.int64(),
        "relation": pa.string(),
        "synset_id": pa.int64(),
        "confidence": pa.float64(),
        "evidence": pa.string(),
        "pos": pa.string(),
    }
)


def attach(ranker: Ranker, profiles: Profiles, synsets: pa.Table, edges: pa.Table, asked: pa.Table) -> pa.Table:
    """For each row of `asked`, which has `word`, `pos` and `gloss`: its place as `query`, and its best links."""
    texts = texts_of(query("SELECT [word] AS words, gloss FROM asked", asked=asked))
    profile, network, names = profiles.profile_of_new(texts), Network.of(profiles, edges), Names(profiles, synsets)
    given = pc.index_in(asked["pos"], pa.array(PARTS_OF_SPEECH)).fill_null(-1).to_numpy()
    pos = np.where(given >= 0, given, _likeliest_pos(profiles, profile))
    relations, rows = np.array([PLACED_BY[name] for name in PARTS_OF_SPEECH])[pos], []
    for relation in set(relations.tolist()) & set(ranker.relations):
        proposer, own = Proposer(ranker, profiles, network, relation), np.flatnonzero(relations == relation)
        for chunk in np.split(own, range(CHUNK, len(own), CHUNK)):
            nowhere = csr_array((len(chunk), len(profiles)), dtype=np.float32)
            heads = Heads(nowhere, pos[chunk], {name: ties[chunk] for name, ties in profile.items()})
            tails, confidence = proposer.propose(proposer.rank(heads))
            evidence = Evidence(proposer.features, heads, names)
            for head, place in np.argwhere(tails >= 0).tolist():
                text, tail = texts[chunk[head]], tails[head, place]
                written = " ".join([*("_".join(tokens) for tokens in text.words), *text.gloss])
                found = profiles.ids[tail], confidence[head, place], evidence(head, written, tail)
                rows.append((chunk[head], relation, *found, PARTS_OF_SPEECH[heads.pos[head]]))
    return pa.Table.from_pylist([dict(zip(ATTACHMENTS.names, row, strict=True)) for row in rows], ATTACHMENTS)


def _likeliest_pos(profiles: Profiles, profile: Profile) -> Ids:
    """That of the synsets that end like each word."""
    votes = profile["near_ending"].power(3) + profile["near_spelling"].power(3) + profile["last_part"]
    by_pos = matrix(np.arange(len(profiles)), profiles.pos, (len(profiles), len(PARTS_OF_SPEECH)))
    return (votes @ by_pos).toarray().argmax(axis=1)
