"""Which words are worth asking about. A corpus is mostly inflected forms, names and misspellings."""

import unicodedata
from statistics import mode

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from bengali_kg.base.relational import query
from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.words.index import Index
from bengali_kg.wordnet.inflection import lemmas_of_key

SHORTEST = 2  # letters
FORMS_A_WORD = 3  # in a list of the commonest, at most
SAMPLED = 2000  # words, by which the wordnet's script is known

type Flags = NDArray[np.bool_]


def candidates(index: Index) -> Ids:
    """The words of the wordnet and the lexicons, and those of the corpus that are a cognate or a spelling of one."""
    words, loose = index.clues.words, index.clues.words["loose"]
    is_vouched = index.is_headword | words["listed"].to_numpy()
    is_grouped = index.clues.ones("thesaurus").sum(axis=0) > 0
    is_like_one = _among(loose, index.parallel.words["loose"]) | _among(loose, loose.filter(index.is_member))
    wanted = index.is_member | is_vouched | is_grouped | (is_like_one & (index.frequency > 0))
    return _plain_words(index, np.flatnonzero(wanted & (index.is_headword | ~_is_misspelled(words))))


def commonest(index: Index, count: int) -> pa.Table:
    """Of the words of the corpus, leaving out inflected forms."""
    by_frequency = np.argsort(-index.frequency, kind="stable")[: np.count_nonzero(index.frequency)]
    ids = _plain_words(index, by_frequency[: FORMS_A_WORD * count])[:count]
    return index.clues.words.select(["word", "frequency"]).take(ids).append_column("place", [np.arange(len(ids)) + 1])


def _plain_words(index: Index, ids: Ids) -> Ids:
    ids = ids[_is_well_formed(index, ids)]
    is_plain = index.is_headword[ids] | index.is_member[ids]
    is_plain[~is_plain] = ~_is_inflected(index, ids[~is_plain])
    return ids[is_plain]


def _is_inflected(index: Index, ids: Ids) -> Flags:
    """Whether each looks like a form of a word of the wordnet or a dictionary, or of a commoner one."""
    words = index.clues.words
    lemmas = pa.array(
        [[lemma.key for lemma in lemmas_of_key(key) if lemma.key != key] for key in words["key"].take(ids).to_pylist()],
        pa.list_(pa.string()),
    )
    found = pc.index_in(lemmas.flatten(), words["key"]).fill_null(-1).to_numpy()
    owners, found = lemmas.value_parent_indices().to_numpy()[found >= 0], found[found >= 0]
    is_lemma = index.is_member[found] | index.is_headword[found]
    return np.bincount(owners, is_lemma | (index.frequency[found] > index.frequency[ids[owners]]), len(ids)) > 0


def _is_misspelled(words: pa.Table) -> Flags:
    """Whether a word that sounds the same is commoner, or is in a dictionary."""
    sql = """
        SELECT frequency < max(frequency) OVER same OR bool_or(headword) OVER same AS misspelled
        FROM words WINDOW same AS (PARTITION BY sound) ORDER BY id
    """
    numbered = words.select(["sound", "frequency", "headword"]).append_column("id", [np.arange(len(words))])
    return query(sql, words=numbered)["misspelled"].to_numpy()


def _is_well_formed(index: Index, ids: Ids) -> Flags:
    """Made of letters of the wordnet's own script, with nothing but a space or a hyphen between them."""
    members = index.clues.words["key"].filter(index.is_member).to_pylist()
    letters = "".join(members[:: max(1, len(members) // SAMPLED)])
    script = mode(
        [unicodedata.name(letter, "").partition(" ")[0] for letter in letters if letter.isalpha()] or ["LATIN"]
    )
    own = "".join(
        letter
        for letter in map(chr, range(0x3000))
        if unicodedata.category(letter)[0] in "LM" and unicodedata.name(letter, "").startswith(script)
    )
    words = index.clues.words.select(["word", "key"]).take(ids)
    is_joined_plainly = pc.match_substring_regex(words["word"], r"^(?:\pL[\pL\pM\p{Cf}]*[ _-]?)*[\pL\pM]$")
    return pc.and_(is_joined_plainly, pc.match_substring_regex(words["key"], f"^[{own}]{{{SHORTEST},}}$")).to_numpy()


def _among(keys: pa.ChunkedArray, others: pa.ChunkedArray) -> Flags:
    return pc.is_in(keys, others).to_numpy()
