"""Words under each of their keys."""

from collections.abc import Sequence

import pyarrow as pa

from bengali_kg.base.relational import query
from bengali_kg.wordnet.cognates import CLOSE, LOOSE, SKELETON, in_bengali_letters
from bengali_kg.wordnet.lookup import SPELLING_KEY, TEMPORARY_MACROS, folded


def lookup_keys(words: pa.ChunkedArray | Sequence[str]) -> pa.ChunkedArray:
    sql = f"{TEMPORARY_MACROS}; SELECT lookup_key(word) AS key FROM words"
    return query(sql, words=pa.table({"word": words}, pa.schema({"word": pa.string()})))["key"]


def with_keys(words: pa.Table) -> pa.Table:
    """Given the lookup `key`, it adds the spelling key `sound`, and `close`, `loose` and `skeleton` for cognates."""
    letters = pa.array(in_bengali_letters(words["key"].to_pylist()), pa.string())
    return query(
        f"""
        WITH closely AS (
            SELECT * EXCLUDE (letters), {SPELLING_KEY} AS sound, {folded(CLOSE, "letters")} AS close FROM words
        ), loosely AS (SELECT *, {folded(LOOSE, "close")} AS loose FROM closely)
        SELECT *, {folded(SKELETON, "loose")} AS skeleton FROM loosely
        """,
        words=words.append_column("letters", letters),
    )
