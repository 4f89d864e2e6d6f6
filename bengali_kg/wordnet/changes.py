"""What one release changes in the one before it."""

import pyarrow as pa

from bengali_kg.base.relational import query
from bengali_kg.wordnet.links import links

COMPARED = ("synsets", "senses", "edges")
_CHANGES = """
WITH synset_pairs AS (
    SELECT synset_id, old.words AS old_words, new.words AS new_words, concat_ws('; ',
        if(old.words != new.words, format('words: {} → {}', listed(old.words), listed(new.words)), NULL),
        if(old.pos != new.pos, format('pos: {} → {}', old.pos, new.pos), NULL),
        if(old.gloss IS DISTINCT FROM new.gloss,
            format('gloss: {} → {}', coalesce(old.gloss, '-'), coalesce(new.gloss, '-')), NULL),
        if(old.examples != new.examples, format('examples: {} → {}', listed(old.examples), listed(new.examples)), NULL)
    ) AS edits
    FROM old_synsets old FULL JOIN new_synsets new USING (synset_id)
), named AS (
    SELECT synset_id, coalesce(new_words, old_words) AS words FROM synset_pairs
), of_edges AS (
    SELECT 'edge' AS kind, 'added' AS change, head_id, relation, tail_id
    FROM new_edges ANTI JOIN old_edges USING (head_id, relation, tail_id)
    UNION ALL
    SELECT 'edge', 'removed', head_id, relation, tail_id
    FROM old_edges ANTI JOIN new_edges USING (head_id, relation, tail_id)
    UNION ALL
    SELECT 'suggestion', 'confirmed', * FROM ((FROM new_links EXCEPT FROM old_links) INTERSECT FROM suggested)
), of_words AS (
    SELECT 'word' AS kind, 'added' AS change, * FROM (FROM new_senses EXCEPT FROM old_senses)
    UNION ALL SELECT 'word', 'removed', * FROM (FROM old_senses EXCEPT FROM new_senses)
)
SELECT kind, change, synset_id, word, head_id, relation, tail_id, detail FROM (
    SELECT 'synset' AS kind, synset_id,
        CASE WHEN old_words IS NULL THEN 'added' WHEN new_words IS NULL THEN 'removed' ELSE 'edited' END AS change,
        if(change = 'edited', edits, listed(coalesce(new_words, old_words))) AS detail
    FROM synset_pairs WHERE change != 'edited' OR edits != ''
    UNION ALL BY NAME
    SELECT of_words.*, format('{} in {}', word, listed(words)) AS detail FROM of_words JOIN named USING (synset_id)
    UNION ALL BY NAME
    SELECT of_edges.*, concat_ws(' ', head.words[1], relation, tail.words[1]) AS detail
    FROM of_edges JOIN named head ON head.synset_id = head_id JOIN named tail ON tail.synset_id = tail_id
) ORDER BY ALL
"""


def list_changes(old: dict[str, pa.Table], new: dict[str, pa.Table], suggested: pa.Table) -> pa.Table:
    """Given the parsed tables of each. A suggestion is confirmed by a new edge in either of its directions."""
    sides = {"old": old, "new": new}
    return query(
        "CREATE TEMP MACRO listed(items) AS coalesce(nullif(array_to_string(items, ', '), ''), '-');" + _CHANGES,
        **{f"{side}_{name}": tables[name] for side, tables in sides.items() for name in COMPARED},
        **{f"{side}_links": links(tables["edges"]) for side, tables in sides.items()},
        suggested=suggested.select(["head_id", "relation", "tail_id"]),
    )
