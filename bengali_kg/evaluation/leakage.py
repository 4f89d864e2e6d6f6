"""How much each protocol's training data gives away about its test sets."""

import pyarrow as pa

from bengali_kg.base.relational import query


def measure_leakage(
    senses: pa.Table,
    edges: pa.Table,
    triples: pa.Table,
    folds: pa.Table,
    edge_folds: pa.Table,
    training_edges: pa.Table,
) -> pa.Table:
    """For each fold, the share of test rows whose two words, and whose two synsets, are linked in its training data."""
    return query(
        """
        WITH linked_words AS (
            SELECT least(head, tail) AS first, greatest(head, tail) AS second, count(*) AS n FROM triples GROUP BY ALL
        ), origins AS MATERIALIZED (
            SELECT DISTINCT least(head_id, tail_id) AS first, greatest(head_id, tail_id) AS second,
                head.word AS head, relation, tail.word AS tail
            FROM (
                SELECT head_id, relation, tail_id FROM edges
                UNION SELECT synset_id, 'synonymy', synset_id FROM senses
            ) JOIN senses head ON head.synset_id = head_id JOIN senses tail ON tail.synset_id = tail_id
            WHERE relation != 'synonymy' OR head.word < tail.word
        ), linked_synsets AS (
            SELECT fold, head, relation, tail, n > count(*) OVER (PARTITION BY fold, first, second) AS linked
            FROM folds JOIN origins USING (head, relation, tail)
            JOIN (SELECT first, second, count(*) AS n FROM origins GROUP BY ALL) USING (first, second)
        ), tested AS (
            SELECT protocol, fold, n > count(*) OVER (PARTITION BY fold, first, second) AS words_linked,
                (fold, head, relation, tail) IN (SELECT (fold, head, relation, tail) FROM linked_synsets WHERE linked)
                    AS synsets_linked
            FROM folds JOIN linked_words ON first = least(head, tail) AND second = greatest(head, tail)
            UNION ALL
            SELECT protocol, fold, words_linked, (fold, least(head_id, tail_id), greatest(head_id, tail_id)) IN (
                SELECT (fold, least(head_id, tail_id), greatest(head_id, tail_id)) FROM training_edges
            )
            FROM edge_folds
        )
        SELECT protocol, fold, count(*) AS held_out,
            avg(words_linked::INT) AS words_linked, avg(synsets_linked::INT) AS synsets_linked
        FROM tested GROUP BY ALL ORDER BY ALL
        """,
        senses=senses,
        edges=edges,
        triples=triples,
        folds=folds,
        edge_folds=edge_folds,
        training_edges=training_edges,
    )
