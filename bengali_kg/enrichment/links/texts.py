"""What is written of each synset: in its own language, in the parallel ones, in a dictionary and in the ontology."""

from typing import NamedTuple

import pyarrow as pa

from bengali_kg.base.relational import query
from bengali_kg.wordnet.lookup import TEMPORARY_MACROS

OWN, PARALLEL, DICTIONARY, ONTOLOGY = VIEWS = "own", "parallel", "dictionary", "ontology"
MEANINGS = 8  # of a synset's words, in the dictionary

_TOKENS = "list_filter([lookup_tokens(word) FOR word IN coalesce(words, [])], lambda tokens: len(tokens) > 0)"
_BY_VIEW = {
    OWN: "SELECT place, words, gloss FROM synsets",
    PARALLEL: """
        SELECT place, flatten(list(theirs.words ORDER BY language)) AS words,
            string_agg(theirs.gloss::TEXT, ' ' ORDER BY language) AS gloss
        FROM synsets JOIN parallel_synsets theirs USING (synset_id) GROUP BY place
    """,
    # A word with few meanings says more about which of them the synset has.
    DICTIONARY: f"""
        SELECT place, list(meaning ORDER BY meanings, file, line)[:{MEANINGS}] AS words, NULL AS gloss
        FROM (SELECT DISTINCT place, pos, lookup_key(unnest(words)) AS key FROM synsets) ours JOIN (
            SELECT *, count(*) OVER (PARTITION BY key) AS meanings
            FROM (SELECT *, lookup_key(word) AS key FROM dictionary)
        ) entries ON ours.key = entries.key AND coalesce(ours.pos = entries.pos, true) GROUP BY place
    """,
    ONTOLOGY: """
        SELECT place, list(node_id::TEXT ORDER BY node_id) AS words, NULL AS gloss
        FROM synsets JOIN ontology USING (synset_id) GROUP BY place
    """,
}


class Sources(NamedTuple):
    """The tables that say something of synsets, besides the wordnet."""

    parallel_synsets: pa.Table
    ontology: pa.Table
    dictionary: pa.Table


class Text(NamedTuple):
    words: list[list[str]]  # each as its tokens. A dictionary's meaning, or a node, is a word here
    gloss: list[str]


def texts_of(synsets: pa.Table, sources: Sources) -> dict[str, list[Text]]:
    """For each view, a text for each of `synsets`. A new synset has no `synset_id`."""
    numbered, texts = synsets.append_column("place", [pa.array(range(len(synsets)), pa.int64())]), {}
    for view, select in _BY_VIEW.items():
        tokens = query(
            f"""{TEMPORARY_MACROS};
            SELECT {_TOKENS} AS words, lookup_tokens(coalesce(gloss::TEXT, '')) AS gloss
            FROM (SELECT place FROM synsets) LEFT JOIN ({select}) USING (place) ORDER BY place
            """,
            synsets=numbered,
            **sources._asdict(),
        )
        texts[view] = list(map(Text, *tokens.to_pydict().values(), strict=True))
    return texts
