"""Ranking synsets, for the leak-free protocol, with what ranks words."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bengali_kg.base.relational import query
from bengali_kg.embedding.graph import Ids, Split, Vocabulary
from bengali_kg.evaluation.baselines import Eligible, Ranks
from bengali_kg.evaluation.encoding import encode
from bengali_kg.wordnet.links import links
from bengali_kg.wordnet.relations import USUAL, link_name, relation
from bengali_kg.wordnet.release import PARTS_OF_SPEECH
from bengali_kg.wordnet.triples import SYNONYMY

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from bengali_kg.embedding.model import Model


def synset_model(model: Model, senses: pa.Table, ids: Ids, relations: list[str]) -> Model:
    """`model` over the synsets `ids`: each is the mean of its words that training saw, so its score is their mean."""
    from bengali_kg.embedding.model import Model

    means = word_means(model.vocabulary.words, model.seen, senses, ids)
    table = np.vstack([model.relation_vectors, np.zeros_like(model.relation_vectors[0])])
    asking = table[asking_slots(model.vocabulary, relations)]
    vocabulary = Vocabulary([str(synset_id) for synset_id in ids], relations, symmetric=[])
    slots = np.vstack([asking, np.zeros_like(asking)])
    return Model(model.name, model.settings, vocabulary, means @ model.word_vectors, slots, np.diff(means.indptr) > 0)


def word_means(words: list[str], seen: NDArray[np.bool_], senses: pa.Table, ids: Ids) -> csr_array:
    """(synsets, words): it takes the mean of each synset's seen words."""
    from scipy.sparse import csr_array

    pairs = query(
        "SELECT synset, place FROM senses NATURAL JOIN synsets NATURAL JOIN words WHERE seen ORDER BY ALL",
        senses=senses,
        synsets=pa.table({"synset_id": ids, "synset": np.arange(len(ids))}),
        words=pa.table({"word": words, "place": np.arange(len(words)), "seen": seen}),
    )
    synsets, places = (column.to_numpy() for column in pairs.columns)
    return csr_array((1 / np.bincount(synsets)[synsets], (synsets, places)), (len(ids), len(words)), np.float32)


def asking_slots(vocabulary: Vocabulary, relations: list[str]) -> Ids:
    """A relation that is never stated is asked through its inverse. One with neither has -1, and every tail ties."""
    stated = list(zip(vocabulary.relations, vocabulary.head_slots, strict=True))
    slots = {relation(name).inverse: slot for name, slot in reversed(stated)}
    slots |= {name: slot for slot, name in enumerate(vocabulary.relations)}
    return np.array([slots.get(name, -1) for name in relations])


def plain_relations(split: Split) -> list[str]:
    """Those of a split that `tail_ranks` has made, without their parts of speech."""
    return [name.partition(" ")[0] for name in split.vocabulary.relations]


def embedding_ranks(
    model: Model,
    synsets: pa.Table,
    senses: pa.Table,
    training: pa.Table,
    test: pa.Table,
    device: str,
    progress: Callable[[float], None],
) -> Ranks:
    from bengali_kg.embedding.ranking import filtered_ranks

    def rank(split: Split, eligible: Eligible) -> Ranks:
        pooled = synset_model(model, senses, synsets["synset_id"].to_numpy(), plain_relations(split))
        return filtered_ranks(pooled, split, device, progress, eligible)

    return tail_ranks(rank, synsets, training, test)


def tail_ranks(
    rank: Callable[[Split, Eligible], Ranks], synsets: pa.Table, training: pa.Table, test: pa.Table
) -> Ranks:
    """The rank of each test edge's tail among all synsets, leaving out links that are known in either direction.

    The ranker goes by parts of speech, so every method is told of them. A relation is split by that of its head, and
    a tail is eligible if training has its own there. Synsets that share a word count as synonyms.
    """
    stated = test.set_column(
        test.column_names.index("relation"), "relation", [[link_name(name) for name in test["relation"].to_pylist()]]
    )
    train, held_out, asked = (_by_pos(edges, synsets) for edges in (links(training), links(test), stated))
    train = pa.concat_tables([train, _sharing_a_word(synsets)])
    relations = sorted({SYNONYMY, *train["relation"].unique().to_pylist(), *held_out["relation"].unique().to_pylist()})
    vocabulary = Vocabulary([str(synset_id) for synset_id in synsets["synset_id"].to_pylist()], relations, [SYNONYMY])
    # The test edges come first. Their inverses follow, only so that they are filtered.
    hidden = np.concatenate([encode(vocabulary, asked), encode(vocabulary, held_out)])
    split = Split(vocabulary, encode(vocabulary, train), hidden, asked=len(test))
    return rank(split, _eligible(split, synsets))


def _by_pos(edges: pa.Table, synsets: pa.Table) -> pa.Table:
    return query(
        """
        SELECT head_id::TEXT AS head, relation || ' ' || pos AS relation, tail_id::TEXT AS tail
        FROM edges JOIN synsets ON synset_id = head_id ORDER BY place
        """,
        edges=edges.append_column("place", [np.arange(len(edges))]),
        synsets=synsets,
    )


def _sharing_a_word(synsets: pa.Table) -> pa.Table:
    return query(
        """
        WITH senses AS (SELECT unnest(words) AS word, synset_id FROM synsets)
        SELECT DISTINCT one.synset_id::TEXT AS head, $synonymy AS relation, other.synset_id::TEXT AS tail
        FROM senses one JOIN senses other USING (word) WHERE one.synset_id < other.synset_id
        """,
        {"synonymy": SYNONYMY},
        synsets=synsets,
    )


def _eligible(split: Split, synsets: pa.Table) -> NDArray[np.bool_]:
    """(slots, synsets): whether a synset's part of speech is a usual one among the slot's answers in training."""
    pos = np.array([PARTS_OF_SPEECH.index(name) for name in synsets["pos"].to_pylist()])
    queries, answers = split.vocabulary.queries(split.train)
    counts = np.zeros((split.vocabulary.slots, len(PARTS_OF_SPEECH)))
    np.add.at(counts, (queries % split.vocabulary.slots, pos[answers]), 1)
    return (counts >= USUAL * counts.sum(axis=1, keepdims=True))[:, pos]


def edge_rank_table(synsets: pa.Table, test: pa.Table, ranks: Ranks) -> pa.Table:
    return query(
        """
        SELECT head.words[1] AS head, relation, tail.words[1] AS tail, head_id, tail_id,
            words_linked, 'tail' AS side, rank
        FROM test JOIN synsets head ON head.synset_id = head_id JOIN synsets tail ON tail.synset_id = tail_id
        ORDER BY head_id, relation, tail_id
        """,
        test=test.append_column("rank", [ranks]),
        synsets=synsets,
    )
