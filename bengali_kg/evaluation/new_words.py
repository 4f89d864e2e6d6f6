"""The protocol `new_words`: hide whole words, and ask which synsets they belong to."""

import pyarrow as pa
import pyarrow.compute as pc

from bengali_kg.base.relational import query
from bengali_kg.evaluation.folds import BUCKETS
from bengali_kg.wordnet.lookup import TEMPORARY_MACROS

NEW_WORDS = "new_words"
WORD_BASELINES = ("spelling", "cognate", "tie_vote")
SHARE = 0.03  # of the words, in each set


def hold_out_words(senses: pa.Table, seed: int) -> dict[str, pa.Table]:
    """Three test sets and a validation set, each with every sense of its words, in every spelling with their keys.

    They are the first keys in the order of a seeded hash, of those that have a synonym to be found by.
    """
    held = query(
        f"""{TEMPORARY_MACROS};
        WITH keyed AS MATERIALIZED (SELECT *, lookup_key(word) AS key FROM senses), findable AS (
            SELECT DISTINCT key FROM keyed
            WHERE synset_id IN (SELECT synset_id FROM keyed GROUP BY 1 HAVING count(DISTINCT key) > 1)
        ), drawn AS (
            SELECT key, row_number() OVER (ORDER BY md5_number_lower(concat_ws(chr(9), $seed, key)), key) - 1 AS place
            FROM findable
        )
        SELECT $protocol AS protocol, place // (SELECT ceil($share * count(DISTINCT key))::INT FROM keyed) + 1 AS fold,
            word, synset_id
        FROM keyed JOIN drawn USING (key) WHERE fold <= $buckets ORDER BY ALL
        """,
        {"seed": str(seed), "protocol": NEW_WORDS, "share": SHARE, "buckets": BUCKETS},
        senses=senses,
    )
    return {
        "word_folds": held.filter(pc.field("fold") < BUCKETS),
        "word_validation": held.filter(pc.field("fold") == BUCKETS).drop_columns("fold"),
    }


def words_of(word_folds: pa.Table, fold: int) -> pa.Table:
    return word_folds.filter(pc.field("fold") == fold)


def without_words(senses: pa.Table, hidden: pa.Table) -> pa.Table:
    return senses.filter(~pc.field("word").isin(hidden["word"].combine_chunks()))


def word_rank_table(synsets: pa.Table, ranks: pa.Table) -> pa.Table:
    return query(
        """
        SELECT word AS head, 'sense' AS relation, words[1] AS tail, NULL AS head_id, synset_id AS tail_id,
            false AS words_linked, 'tail' AS side, rank
        FROM ranks JOIN synsets USING (synset_id) ORDER BY word
        """,
        ranks=ranks,
        synsets=synsets,
    )
