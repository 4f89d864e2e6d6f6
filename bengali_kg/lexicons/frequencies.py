"""How often each word is written."""

import pyarrow as pa

from bengali_kg.base.relational import query

CODES = {"bengali": "bn", "english": "en", "hindi": "hi", "tamil": "ta", "urdu": "ur"}  # those that wordfreq has
MILLION = 1_000_000


def word_frequencies(language: str, word_list: pa.Table) -> pa.Table:
    """From the word lists that have counts, each weighing the same, or else from wordfreq."""
    if word_list["occurrences"].null_count < len(word_list):
        shares = query(
            """
            SELECT word, occurrences / sum(occurrences) OVER (PARTITION BY file) / count(DISTINCT file) OVER () AS share
            FROM word_list WHERE occurrences > 0
            """,
            word_list=word_list,
        )
    else:
        from wordfreq import get_frequency_dict

        found = get_frequency_dict(CODES[language]) if language in CODES else {}
        shares = pa.table(
            {"word": pa.array(found.keys(), pa.string()), "share": pa.array(found.values(), pa.float64())}
        )
    sql = f"""
        SELECT nfc_normalize(word) AS word, round({MILLION} * sum(share ORDER BY share), 4) AS frequency
        FROM shares GROUP BY 1 ORDER BY 2 DESC, 1
    """
    return query(sql, shares=shares)
