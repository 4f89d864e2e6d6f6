"""Where some given words could be attached, each as a new synset."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from bengali_kg.base.relational import query
from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.links.evidence import Evidence, Names
from bengali_kg.enrichment.links.network import Network
from bengali_kg.enrichment.links.profiles import Encode, Heads, Profile, Profiles, by_kind
from bengali_kg.enrichment.links.queries import chunked
from bengali_kg.enrichment.links.ranker import Proposer, Ranker
from bengali_kg.enrichment.links.texts import OWN, Sources, texts_of
from bengali_kg.enrichment.sparse import matrix
from bengali_kg.wordnet.relations import HYPERNYMY
from bengali_kg.wordnet.release import PARTS_OF_SPEECH

# The link that gives a synset of each part of speech its place: the first of these that the wordnet has.
PLACED_BY = {
    "noun": [HYPERNYMY],
    "verb": [HYPERNYMY],
    "adjective": ["modifies_noun", "similar"],
    "adverb": ["modifies_verb"],
}


# A wordnet's gloss is one phrase. What a user gives may go on for sentences, of which the first defines the word.
_AS_SYNSETS = r"""
    SELECT NULL::BIGINT AS synset_id, pos, [word] AS words, regexp_replace(gloss, '(\pL{3}\)?)(\. |।).*', '\1') AS gloss
    FROM asked
"""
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


def attach(
    ranker: Ranker,
    profiles: Profiles,
    sources: Sources,
    encode: Encode,
    synsets: pa.Table,
    edges: pa.Table,
    asked: pa.Table,
) -> pa.Table:
    """For each row of `asked`, which has `word`, `pos` and `gloss`: its place as `query`, and its best links."""
    new = query(_AS_SYNSETS, asked=asked)
    texts, vectors = texts_of(new, sources), encode(new)
    profile, network = profiles.profile_of_new(texts, vectors), Network.of(profiles, edges)
    names = Names(profiles, synsets, sources.parallel_synsets)
    given = pc.index_in(asked["pos"], pa.array(PARTS_OF_SPEECH)).fill_null(-1).to_numpy()
    pos = np.where(given >= 0, given, _likeliest_pos(profiles, profile))
    placing = [next((own for own in PLACED_BY[name] if own in ranker.relations), "") for name in PARTS_OF_SPEECH]
    relations, rows = np.array(placing)[pos], []
    for relation in set(relations.tolist()) - {""}:
        proposer, own = Proposer(ranker, profiles, network, relation), np.flatnonzero(relations == relation)
        for chunk in chunked(own):
            nowhere = csr_array((len(chunk), len(profiles)), dtype=np.float32)
            own_rows = {name: ties[chunk] for name, ties in profile.items()}
            heads = Heads(nowhere, nowhere, pos[chunk], own_rows, vectors[chunk])
            tails, confidence = proposer.propose(ranked := proposer.rank(heads))
            evidence = Evidence(proposer, heads, ranked, names)
            for head, place in np.argwhere(tails >= 0).tolist():
                text, tail = texts[OWN][chunk[head]], tails[head, place]
                written = " ".join([*("_".join(tokens) for tokens in text.words), *text.gloss])
                found = profiles.ids[tail], confidence[head, place], evidence(head, written, tail)
                rows.append((chunk[head], relation, *found, PARTS_OF_SPEECH[heads.pos[head]]))
    return pa.Table.from_pylist([dict(zip(ATTACHMENTS.names, row, strict=True)) for row in rows], ATTACHMENTS)


def _likeliest_pos(profiles: Profiles, profile: Profile) -> Ids:
    """That of the synsets that are spelled or defined like each word."""
    kinds = by_kind(profile, len(profiles))
    votes = sum(kinds[kind].power(3) for kind in ("near_ending", "near_spelling", "near_gloss")) + kinds["last_part"]
    by_pos = matrix(np.arange(len(profiles)), profiles.pos, (len(profiles), len(PARTS_OF_SPEECH)))
    return (votes @ by_pos).toarray().argmax(axis=1)
