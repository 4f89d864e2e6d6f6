"""The knowledge graph, whose nodes are words (Bhattacharyya and Jana 2022)."""

import pyarrow as pa

from bengali_kg.base.errors import UserError
from bengali_kg.base.relational import query

SYNONYMY = "synonymy"
MAX_TRIPLES = 50_000_000


def word_triples(senses: pa.Table, edges: pa.Table) -> pa.Table:
    """Every edge spread over the words of its two synsets, and one synonymy triple for each pair in a synset."""
    return query(
        """
        SELECT head.word AS head, relation, tail.word AS tail
        FROM edges JOIN senses head ON head.synset_id = head_id JOIN senses tail ON tail.synset_id = tail_id
        WHERE relation != $synonymy
        UNION
        SELECT head.word, $synonymy, tail.word
        FROM (
            SELECT synset_id AS head_id, synset_id AS tail_id FROM senses
            UNION SELECT head_id, tail_id FROM edges WHERE relation = $synonymy
            UNION SELECT tail_id, head_id FROM edges WHERE relation = $synonymy
        ) JOIN senses head ON head.synset_id = head_id JOIN senses tail ON tail.synset_id = tail_id
        WHERE head.word < tail.word
        ORDER BY ALL
        """,
        {"synonymy": SYNONYMY},
        senses=senses,
        edges=edges,
    )


def require_bounded(senses: pa.Table, edges: pa.Table) -> None:
    """Refuse a wordnet that would spread into too many triples, without spreading it."""
    [size] = query(
        """
        WITH sizes AS (SELECT synset_id, count(*) AS words FROM senses GROUP BY ALL)
        SELECT arg_max(synset_id, words) AS largest, max(words) AS words, (sum(words * (words - 1) // 2) + (
            SELECT coalesce(sum(head.words * tail.words), 0)
            FROM edges JOIN sizes head ON head.synset_id = head_id JOIN sizes tail ON tail.synset_id = tail_id
        ))::BIGINT AS triples
        FROM sizes
        """,
        senses=senses,
        edges=edges,
    ).to_pylist()
    if size["triples"] > MAX_TRIPLES:
        raise UserError(
            f"The source would give up to {size['triples']:,} word triples, over the limit of {MAX_TRIPLES:,}. "
            f"Its largest synset is {size['largest']}, with {size['words']:,} words."
        )
