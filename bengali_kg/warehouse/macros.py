"""SQL for what users ask most. It is stored in warehouse.duckdb too, so it keeps to what DuckDB 1.x has."""

from typing import NamedTuple

from bengali_kg.wordnet.lookup import literal
from bengali_kg.wordnet.relations import HYPERNYMY, HYPONYMY, TROPONYMY, inverses

# As in `orphans`, a troponymy row alone gives no parent: IndoWordNet has one that hangs a root on a leaf.
_INVERSES = ", ".join(str(pair) for pair in inverses().items() if pair[0] != TROPONYMY)
LINKS = f"""
WITH inverses AS (
    FROM (VALUES {_INVERSES}) pairs(relation, inverse)
), both_ways AS (
    SELECT head_id, CASE relation WHEN '{TROPONYMY}' THEN '{HYPONYMY}' ELSE relation END AS relation, tail_id,
        CASE WHEN reviewed THEN 3 ELSE 1 END AS origin
    FROM edited_edges
    UNION ALL
    SELECT tail_id, inverse, head_id, CASE WHEN reviewed THEN 3 ELSE 2 END
    FROM edited_edges JOIN inverses USING (relation)
)
SELECT head_id, relation, tail_id, ['stated', 'inverse', 'accepted'][min(origin)] AS origin FROM both_ways GROUP BY ALL
"""
# A breadth-first search with a row for each level, so that each ancestor is met once.
_CLIMB = f"""
WITH RECURSIVE __parents AS MATERIALIZED (
    SELECT head_id, tail_id FROM links WHERE relation = '{HYPERNYMY}'
), __levels(start_id, depth, newest, met) AS (
    SELECT synset_id, 0::BIGINT, [synset_id], [synset_id] FROM senses_of(__start)
    UNION ALL
    SELECT start_id, depth + 1, list(DISTINCT tail_id), list_concat(first(met), list(DISTINCT tail_id))
    FROM (SELECT start_id, depth, unnest(newest) AS head_id, met FROM __levels) JOIN __parents USING (head_id)
    WHERE NOT list_contains(met, tail_id) GROUP BY start_id, depth
)
SELECT start_id, depth, newest FROM __levels WHERE depth > 0
"""


class Macro(NamedTuple):
    name: str
    parameter: str
    description: str
    select: str


# DuckDB pastes an argument into the macro as text, where any column or table of the macro's would capture a name in
# it. So each macro first selects its argument where nothing else is in scope.
TABLE_MACROS = [
    Macro(
        "senses_of",
        "word_or_id",
        "The synsets that have a word, however it is typed, or else the one with that id.",
        """
        SELECT edited_synsets.*
        FROM (SELECT word_or_id::VARCHAR AS __text, typeof(word_or_id) = 'VARCHAR' AS __is_text)
        JOIN (
            SELECT true AS by_word, lookup_key(word) AS key, synset_id FROM edited_senses
            UNION ALL SELECT false, synset_id::VARCHAR, synset_id FROM edited_synsets
        ) ON key = CASE WHEN __is_text THEN lookup_key(__text) ELSE __text END AND (__is_text OR NOT by_word)
        JOIN edited_synsets USING (synset_id)
        QUALIFY by_word = max(by_word) OVER () AND row_number() OVER (PARTITION BY synset_id, by_word) = 1
        ORDER BY synset_id
        """,
    ),
    Macro(
        "links_of",
        "word_or_id",
        "The links of those synsets, whichever direction the wordnet states, with the words of both ends.",
        """
        SELECT head_id, head.words AS head_words, relation, tail_id, tail.words AS tail_words, origin
        FROM senses_of(word_or_id) head JOIN links ON head_id = head.synset_id
        JOIN edited_synsets tail ON tail.synset_id = tail_id
        ORDER BY head_id, relation, tail_id
        """,
    ),
    Macro(
        "ancestors_of",
        "word_or_id",
        "Every hypernym above those synsets, nearest first.",
        # DuckDB 1.4.0 and 1.4.1 lose the WITH clause of a stored macro, but not that of a query in a string.
        f"""
        SELECT start_id, depth, synset_id, words, gloss
        FROM (
            SELECT start_id, depth, unnest(newest) AS synset_id
            FROM (SELECT word_or_id AS __start), query({literal(_CLIMB)})
        ) JOIN edited_synsets USING (synset_id) ORDER BY start_id, depth, synset_id
        """,
    ),
    Macro(
        "with_words",
        "view_name",
        "Any view that has head_id and tail_id, such as 'edges' or 'suggestions', with the words of both ends.",
        """
        SELECT head.words AS head_words, tail.words AS tail_words, given.*
        FROM (FROM query_table(view_name)) given
        LEFT JOIN edited_synsets head ON head.synset_id = head_id
        LEFT JOIN edited_synsets tail ON tail.synset_id = tail_id
        """,
    ),
]
