"""SQL for what users ask most. It is stored in warehouse.duckdb too, so it keeps to what DuckDB 1.x has."""

from typing import NamedTuple

from bengali_kg.warehouse.decisions import REFUSED
from bengali_kg.wordnet.relations import HYPERNYMY, HYPONYMY, TROPONYMY, inverses

# As in `orphans`, a troponymy row alone gives no parent: IndoWordNet has one that hangs a root on a leaf.
_INVERSES = ", ".join(str(pair) for pair in inverses().items() if pair[0] != TROPONYMY)
LINKS = f"""
WITH inverses AS (
    FROM (VALUES {_INVERSES}) pairs(relation, inverse)
), refused AS (
    {REFUSED} UNION SELECT tail_id, inverse, head_id FROM ({REFUSED}) JOIN inverses USING (relation)
), given AS (
    (SELECT head_id, relation, tail_id, reviewed FROM edges EXCEPT SELECT *, true FROM refused)
    UNION ALL SELECT head_id, relation, tail_id, true FROM accepted_links
), both_ways AS (
    SELECT head_id, CASE relation WHEN '{TROPONYMY}' THEN '{HYPONYMY}' ELSE relation END AS relation, tail_id,
        CASE WHEN reviewed THEN 3 ELSE 1 END AS origin
    FROM given
    UNION ALL
    SELECT tail_id, inverse, head_id, CASE WHEN reviewed THEN 3 ELSE 2 END
    FROM given JOIN inverses USING (relation)
)
SELECT head_id, relation, tail_id, ['stated', 'inverse', 'accepted'][min(origin)] AS origin FROM both_ways GROUP BY ALL
"""


class Macro(NamedTuple):
    name: str
    parameter: str
    description: str
    select: str


TABLE_MACROS = [
    Macro(
        "senses_of",
        "word_or_id",
        "The synsets that have a word, however it is typed, or else the one with that id.",
        """
        FROM synsets WHERE synset_id IN (
            SELECT synset_id FROM (
                SELECT synset_id,
                    typeof(word_or_id) = 'VARCHAR' AND lookup_key(word) = lookup_key(word_or_id::VARCHAR) AS by_word
                FROM senses WHERE by_word OR synset_id::VARCHAR = word_or_id::VARCHAR
            ) QUALIFY by_word = max(by_word) OVER ()
        ) ORDER BY synset_id
        """,
    ),
    Macro(
        "links_of",
        "word_or_id",
        "The links of those synsets, whichever direction the wordnet states, with the words of both ends.",
        """
        SELECT head_id, head.words AS head_words, relation, tail_id, tail.words AS tail_words, origin
        FROM senses_of(word_or_id) head JOIN links ON head_id = head.synset_id
        JOIN synsets tail ON tail.synset_id = tail_id
        ORDER BY head_id, relation, tail_id
        """,
    ),
    Macro(
        "ancestors_of",
        "word_or_id",
        "Every hypernym above those synsets, nearest first.",
        f"""
        WITH RECURSIVE parents AS MATERIALIZED (
            SELECT head_id, tail_id FROM links WHERE relation = '{HYPERNYMY}'
        ), climbs(way) AS (
            SELECT [synset_id] FROM senses_of(word_or_id)
            UNION ALL
            SELECT list_append(way, tail_id) FROM climbs JOIN parents ON head_id = way[-1]
            WHERE NOT list_contains(way, tail_id)
        )
        SELECT start_id, depth, synset_id, words, gloss
        FROM (SELECT way[1] AS start_id, way[-1] AS synset_id, min(len(way)) - 1 AS depth FROM climbs GROUP BY ALL)
        JOIN synsets USING (synset_id) WHERE depth > 0 ORDER BY start_id, depth, synset_id
        """,
    ),
    Macro(
        "with_words",
        "view_name",
        "Any view that has head_id and tail_id, such as 'edges' or 'suggestions', with the words of both ends.",
        """
        SELECT head.words AS head_words, tail.words AS tail_words, given.*
        FROM (FROM query_table(view_name)) given
        LEFT JOIN synsets head ON head.synset_id = head_id LEFT JOIN synsets tail ON tail.synset_id = tail_id
        """,
    ),
]
