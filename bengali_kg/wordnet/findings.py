"""The wordnet's own faults."""

import pyarrow as pa

from bengali_kg.base.relational import query
from bengali_kg.wordnet.cycles import cycles
from bengali_kg.wordnet.links import links, rules
from bengali_kg.wordnet.word_findings import WordFault, word_faults

# Each gives (synset_ids, head_id, relation, tail_id, detail).
FAULTS = {
    "cycle": "SELECT synset_ids, NULL, relation, NULL, 'These synsets lead back to each other.' FROM cycles",
    "self_link": """
        SELECT [head_id], head_id, relation, tail_id, 'The synset is linked to itself.'
        FROM edges WHERE head_id = tail_id
    """,
    "wrong_pos": """
        SELECT [head_id, tail_id], head_id, relation, tail_id,
            format('{} does not link the {} {} to the {} {}.', relation, head_pos, head_id, tail_pos, tail_id)
        FROM judged WHERE NOT sound AND head_id != tail_id
    """,
    # Only where this wordnet usually states the inverse: IndoWordNet, for one, never does for the hypernyms of verbs.
    "missing_inverse": """
        SELECT [head_id, tail_id], tail_id, inverse, head_id,
            format('{} {} {} is stated. The repair is to add its inverse.', head_id, relation, tail_id)
        FROM (
            SELECT *, (tail_id, inverse, head_id) IN (SELECT (head_id, link, tail_id) FROM judged) AS inverted
            FROM judged WHERE sound AND inverse != '' AND head_id != tail_id AND NOT EXISTS (
                FROM cycles
                WHERE cycles.relation IN (link, inverse) AND list_has_all(synset_ids, [head_id, tail_id])
            )
        )
        QUALIFY NOT inverted AND avg(inverted::INT) OVER (PARTITION BY link, head_pos, tail_pos) >= 0.5
    """,
    "missing_hypernym": """
        SELECT [synset_id], synset_id, 'hypernymy', NULL, format('This {} has no parent. It may be a root.', pos)
        FROM orphans
    """,
    "isolated": """
        SELECT [synset_id], synset_id, NULL, NULL, 'The synset has no link at all.' FROM synsets
        WHERE synset_id NOT IN (SELECT unnest([head_id, tail_id]) FROM edges)
    """,
    "untranslated_parent": """
        SELECT [head_id, tail_id], head_id, relation, tail_id, format('Its parent {} is not in this language.', tail_id)
        FROM foreign_links WHERE relation = 'hypernymy' AND head_id IN (SELECT synset_id FROM synsets)
    """,
    # Different concepts often have one and the same word and parent, and seldom more.
    "duplicate_synsets": """
        SELECT list(synset_id ORDER BY synset_id), NULL, NULL, NULL,
            'These synsets have the same words, part of speech and parents, and no glosses to tell them apart.'
        FROM synsets JOIN (
            SELECT head_id, list(tail_id ORDER BY tail_id) AS parents FROM links WHERE relation = 'hypernymy' GROUP BY 1
        ) ON head_id = synset_id
        WHERE len(words) > 1 GROUP BY list_sort(words), pos, parents, gloss HAVING count(*) > 1
    """,
}


def orphans(synsets: pa.Table, edges: pa.Table) -> pa.Table:
    """The nouns and verbs that have no hypernymy row, and are in no hyponymy row."""
    return query(
        """
        SELECT synset_id, pos FROM synsets WHERE pos IN ('noun', 'verb') AND synset_id NOT IN (
            SELECT if(relation = 'hypernymy', head_id, tail_id) FROM edges WHERE relation IN ('hypernymy', 'hyponymy')
        )
        """,
        synsets=synsets,
        edges=edges,
    )


def find_faults(synsets: pa.Table, edges: pa.Table, foreign_edges: pa.Table) -> pa.Table:
    known = links(edges)
    of_words = pa.Table.from_pylist(
        [
            {"synset_id": synset_id, **fault._asdict()}
            for synset_id, words in zip(synsets["synset_id"].to_pylist(), synsets["words"].to_pylist(), strict=True)
            for fault in word_faults(words)
        ],
        pa.schema({"synset_id": pa.int64()} | dict.fromkeys(WordFault._fields, pa.string())),
    )
    loops = pa.Table.from_pylist(
        [{"relation": relation, "synset_ids": ids} for relation, ids in cycles(known)],
        pa.schema({"relation": pa.string(), "synset_ids": pa.list_(pa.int64())}),
    )
    faults = " UNION ALL ".join(f"SELECT '{kind}', * FROM ({fault})" for kind, fault in FAULTS.items())
    return query(
        f"""
        WITH judged AS MATERIALIZED (
            SELECT edges.*, link, inverse, head.pos AS head_pos, tail.pos AS tail_pos,
                list_contains(allowed, head.pos || ' ' || tail.pos) AS sound
            FROM edges JOIN rules USING (relation)
            JOIN synsets head ON head.synset_id = head_id JOIN synsets tail ON tail.synset_id = tail_id
        )
        (
            SELECT DISTINCT ON (kind, synset_ids, head_id, relation, tail_id) *, NULL::TEXT AS word
            FROM ({faults}) found(kind, synset_ids, head_id, relation, tail_id, detail) ORDER BY ALL
        )
        UNION ALL SELECT kind, [synset_id], NULL, NULL, NULL, detail, word FROM of_words
        ORDER BY ALL
        """,
        synsets=synsets,
        edges=edges,
        rules=rules(edges),
        orphans=orphans(synsets, edges),
        foreign_links=links(foreign_edges),
        cycles=loops,
        links=known,
        of_words=of_words,
    )
