"""What the lexicons and the parallel languages say of words.

Nothing of our own wordnet goes in, so a word that is hidden from the wordnet is hidden wholly.
"""

from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from scipy.sparse import csr_array

from bengali_kg.base.relational import query
from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.sparse import matrix
from bengali_kg.enrichment.words.keys import lookup_keys, with_keys
from bengali_kg.lexicons.labels import OTHER
from bengali_kg.wordnet.lookup import TEMPORARY_MACROS
from bengali_kg.wordnet.release import PARTS_OF_SPEECH

LABELS = (*PARTS_OF_SPEECH, OTHER)

# Where several spellings have one key, a dictionary's is shown before a list's, and that before a corpus's.
_WORDS = f"""{TEMPORARY_MACROS};
SELECT lookup_key(word) AS key, arg_min(word, (trust, -frequency, word)) AS word,
    sum(frequency ORDER BY frequency) AS frequency, bool_or(trust = 0) AS headword, bool_or(trust = 1) AS listed
FROM (
    SELECT word::TEXT AS word, 0 AS trust, 0::DOUBLE AS frequency FROM dictionary
    UNION SELECT word, 1, 0 FROM word_list UNION SELECT word, 2, frequency FROM frequencies
) GROUP BY 1 ORDER BY 1
"""
_PARALLEL = f"""{TEMPORARY_MACROS};
SELECT language, lookup_key(word) AS key, min(word) AS word, list(synset_id ORDER BY synset_id, place) AS synset_ids,
    list(place ORDER BY synset_id, place) AS places, list(pos ORDER BY synset_id, place) AS pos
FROM (SELECT language, synset_id, pos, unnest(words) AS word, generate_subscripts(words, 1) AS place FROM synsets)
GROUP BY 1, 2 ORDER BY 1, 2
"""
# A meaning gives a synonym if it is short. Commas part synonyms only where all that they part is short.
_SYNONYMS = r"""
WITH clauses AS (
    SELECT entry, unnest(string_split(regexp_replace(meaning, '\([^()]*\)', '', 'g'), ';')) AS clause FROM entries
), parts AS (
    SELECT entry, if(regexp_matches(clause, '[^ ,]+ +[^ ,]+ +[^ ,]'), [clause], string_split(clause, ',')) AS words
    FROM clauses
)
FROM (SELECT entry, trim(unnest(words)) AS word FROM parts)
WHERE regexp_matches(word, '\pL') AND NOT regexp_matches(word, ',|( +\S+){3}')
"""
_TOKENS = r"SELECT entry, unnest(regexp_extract_all(meaning, '[\pL\pM][\pL\pM\p{Cf}]*')) AS word FROM entries"
_SENSES = """
SELECT dense_rank() OVER (ORDER BY file, word, homograph, coalesce(sense, -line)) - 1 AS sense
FROM (SELECT *, row_number() OVER () AS entry FROM dictionary) ORDER BY entry
"""


@dataclass(frozen=True)
class Clues:
    words: pa.Table  # each lookup key once. A word's id is its row
    pairs: pa.Table  # of each `kind`, the places of the ones in a matrix: `row`, and the id of a `word`
    parallel: pa.Table  # the words of the parallel languages, each with its synsets and its place in them

    @classmethod
    def of(
        cls,
        dictionary: pa.Table,
        thesaurus: pa.Table,
        word_list: pa.Table,
        frequencies: pa.Table,
        parallel_synsets: pa.Table,
    ) -> Clues:
        words = query(_WORDS, dictionary=dictionary, word_list=word_list, frequencies=frequencies)
        parallel = query(_PARALLEL, synsets=parallel_synsets)
        clues = cls(with_keys(words), _pairs("", *np.empty((2, 0), np.int64)), with_keys(parallel))
        groups = thesaurus["words"].combine_chunks()
        clues, grouped = clues.knowing(groups.flatten())
        clues = clues._with(_pairs("thesaurus", groups.value_parent_indices().to_numpy(), grouped))
        return clues.defining(dictionary, query(_SENSES, dictionary=dictionary)["sense"].to_numpy())

    def save(self, folder: Path) -> None:
        for field in fields(self):
            pq.write_table(getattr(self, field.name), folder / f"{field.name}.parquet")

    @classmethod
    def load(cls, folder: Path) -> Clues:
        return cls(*(pq.ParquetFile(folder / f"{field.name}.parquet").read() for field in fields(cls)))

    def __len__(self) -> int:
        return len(self.words)

    def knowing(self, words: pa.Array | pa.ChunkedArray) -> tuple[Clues, Ids]:
        """Clues that have a row for each of `words`, however it is typed, and their ids. The other ids stay."""
        distinct = words.unique()
        keys = lookup_keys(distinct)
        new = query(
            """
            SELECT key, min(word) AS word, 0::DOUBLE AS frequency, false AS headword, false AS listed
            FROM given ANTI JOIN known USING (key) GROUP BY key ORDER BY key
            """,
            given=pa.table({"word": distinct, "key": keys}),
            known=self.words.select(["key"]),
        )
        grown = pa.concat_tables([self.words, with_keys(new)]).combine_chunks()
        ids = pc.index_in(keys, grown["key"]).take(pc.index_in(words, distinct))
        return replace(self, words=grown), ids.to_numpy().astype(np.int64)

    def defining(self, entries: pa.Table, senses: Ids | None = None) -> Clues:
        """With more entries of `word`, `pos` and `meaning`. Those of one sense have the same number in `senses`."""
        entries = entries.append_column("entry", [np.arange(len(entries))])
        synonyms, tokens = query(_SYNONYMS, entries=entries), query(_TOKENS, entries=entries)
        parts = [entries["word"], synonyms["word"], tokens["word"]]
        clues, ids = self.knowing(pa.chunked_array([chunk for part in parts for chunk in part.chunks], pa.string()))
        heads, meant, mentioned = np.split(ids, np.cumsum([len(entries), len(synonyms)]))
        labels = pc.index_in(entries["pos"], pa.array(LABELS)).fill_null(-1).to_numpy()
        giving = synonyms["entry"].to_numpy()
        return clues._with(
            _pairs("means", heads[giving], meant),
            _pairs("mentions", heads[tokens["entry"].to_numpy()], mentioned),
            _pairs("labels", labels, heads),
            *([] if senses is None else [_pairs("senses", senses[giving], meant)]),
        )

    def ones(self, kind: str) -> csr_array:
        """(rows, words). A row is a headword, or else a sense, a group of the thesaurus or one of `LABELS`."""
        pairs = self.pairs.filter(pc.field("kind") == kind)
        rows = pairs["row"].to_numpy()
        return matrix(rows, pairs["word"].to_numpy(), (max(len(self), rows.max(initial=0) + 1), len(self))).sign()

    def _with(self, *pairs: pa.Table) -> Clues:
        return replace(self, pairs=pa.concat_tables([self.pairs, *pairs]))


def _pairs(kind: str, rows: Ids, words: Ids) -> pa.Table:
    sql = "SELECT DISTINCT $kind AS kind, row::INT AS row, word::INT AS word FROM pairs WHERE row >= 0 ORDER BY ALL"
    return query(sql, {"kind": kind}, pairs=pa.table({"row": rows, "word": words}))
