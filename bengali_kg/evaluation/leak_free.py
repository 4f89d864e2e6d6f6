"""The leak-free protocol: hold out whole synset pairs, with every relation between them in both directions."""

import pyarrow as pa

from bengali_kg.base.errors import UserError
from bengali_kg.base.relational import query
from bengali_kg.embedding.graph import Split
from bengali_kg.evaluation.encoding import encode, vocabulary_of
from bengali_kg.evaluation.folds import BUCKETS, FOLDS
from bengali_kg.wordnet.triples import word_triples

LEAK_FREE = "leak_free"
NO_ONTOLOGY = "ranker_no_ontology"  # the ranker, on heads whose nodes are hidden
SHARE = 0.05
WHOLE = 0  # in the place of a fold: the whole wordnet, which has no test set


def hold_out_pairs(edges: pa.Table, senses: pa.Table, seed: int) -> dict[str, pa.Table]:
    """The test edges (`edge_folds`), `edge_validation`, and each fold's `training_edges`.

    The sets are the first pairs in the order of a seeded hash.
    """
    bucketed = query(
        """
        WITH drawn AS (
            SELECT head_id, relation, tail_id,
                md5_number_lower(concat_ws(' ', $seed, least(head_id, tail_id), greatest(head_id, tail_id))) AS draw
            FROM edges
        )
        SELECT * EXCLUDE (draw), 1 + (dense_rank() OVER (ORDER BY draw) - 1)
            // greatest(1, ((SELECT count(DISTINCT draw) FROM drawn) * $share)::BIGINT) AS bucket
        FROM drawn
        """,
        {"seed": str(seed), "share": SHARE},
        edges=edges,
    )
    if len(bucketed["bucket"].unique()) <= BUCKETS:
        raise UserError(f"The wordnet is too small to evaluate on: it needs over {BUCKETS} linked pairs of synsets.")
    training = query(
        """
        SELECT $protocol AS protocol, fold, head_id, relation, tail_id
        FROM bucketed JOIN (SELECT unnest($folds) AS fold) ON bucket != fold ORDER BY ALL
        """,
        {"protocol": LEAK_FREE, "folds": list(FOLDS)},
        bucketed=bucketed,
    )
    tests = query(
        """
        SELECT $protocol AS protocol, bucket AS fold, head_id, relation, tail_id, (bucket, head_id, tail_id) IN (
            SELECT (test.bucket, test.head_id, test.tail_id)
            FROM bucketed test
            JOIN senses head ON head.synset_id = test.head_id JOIN senses tail ON tail.synset_id = test.tail_id
            SEMI JOIN (
                SELECT bucket, least(head.word, tail.word) AS first, greatest(head.word, tail.word) AS second
                FROM bucketed JOIN senses head ON head.synset_id = head_id JOIN senses tail ON tail.synset_id = tail_id
            ) other
            ON (first, second) = (least(head.word, tail.word), greatest(head.word, tail.word))
                AND other.bucket != test.bucket
            WHERE test.bucket < $last
        ) AS words_linked
        FROM bucketed WHERE bucket < $last ORDER BY ALL
        """,
        {"protocol": LEAK_FREE, "last": BUCKETS},
        bucketed=bucketed,
        senses=senses,
    )
    validation = query(
        "SELECT $protocol AS protocol, head_id, relation, tail_id FROM bucketed WHERE bucket = $last ORDER BY ALL",
        {"protocol": LEAK_FREE, "last": BUCKETS},
        bucketed=bucketed,
    )
    return {"edge_folds": tests, "edge_validation": validation, "training_edges": training}


def edges_of(table: pa.Table, fold: int) -> pa.Table:
    """One fold of `edge_folds` or `training_edges`. The training edges of all folds add up to the `WHOLE` wordnet."""
    sql = "SELECT DISTINCT * EXCLUDE (protocol, fold) FROM rows WHERE $fold IN (fold, $whole) ORDER BY ALL"
    return query(sql, {"fold": fold, "whole": WHOLE}, rows=table)


def word_graph(senses: pa.Table, edges: pa.Table) -> Split:
    """The word triples of `edges`, all for training."""
    triples = word_triples(senses, edges)
    train = encode(vocabulary := vocabulary_of(senses, triples), triples)
    return Split(vocabulary, train, train[:0])


def without_pairs(edges: pa.Table, *held_out: pa.Table) -> pa.Table:
    return query(
        """
        SELECT head_id, relation, tail_id FROM edges
        ANTI JOIN (SELECT head_id, tail_id FROM held_out UNION SELECT tail_id, head_id FROM held_out)
        USING (head_id, tail_id)
        ORDER BY ALL
        """,
        edges=edges,
        held_out=pa.concat_tables(pairs.select(["head_id", "tail_id"]) for pairs in held_out),
    )
