"""Synsets as a lexicographer looks them up and reads them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from functools import cached_property
from itertools import product
from typing import NamedTuple

import duckdb

from bengali_kg.editing.edits import Edit, Kind
from bengali_kg.wordnet.inflection import possible_lemmas
from bengali_kg.wordnet.lookup import SPELLING_KEY
from bengali_kg.wordnet.relations import HYPERNYMY, HYPONYMY
from bengali_kg.wordnet.spelling import lookup_key, spelling_key

NEAR_MATCHES = 5
_PLAINEST = "arg_min(word, (length(word), word))"
type Links = dict[int, dict[str, set[int]]]  # by head and relation, the tails


class Entry(NamedTuple):
    synset_id: int
    pos: str
    words: list[str]
    gloss: str | None

    def __str__(self) -> str:
        return f"{self.words[0]} ({self.synset_id})"


class Wordnet:
    """The current synsets and their links, with the edits applied."""

    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection,
        entries: Mapping[int, Entry] | None = None,
        links: Links | None = None,
        stands: Callable[[int, str, int], bool] = lambda head, relation, tail: True,
    ) -> None:
        """`entries` and `links` are those of the views, unless the caller keeps its own and says which links stand."""
        self.connection, self._own_links, self._stands = connection, links, stands
        sql = "SELECT synset_id, pos, words, gloss FROM edited_synsets"
        self.entries = entries or {row[0]: Entry(*row) for row in connection.execute(sql).fetchall()}

    @cached_property
    def parallel(self) -> dict[int, dict[str, Entry]]:
        """Each synset in the parallel languages that have it."""
        found: dict[int, dict[str, Entry]] = {}
        sql = "SELECT language, synset_id, pos, words, gloss FROM parallel_synsets ORDER BY language"
        for language, *entry in self.connection.execute(sql).fetchall():
            found.setdefault(entry[0], {})[language] = Entry(*entry)
        return found

    def word_edit(self, synset_id: int, word: str) -> Edit:
        """What gives the word to a synset of ours, or to one that only a parallel language has."""
        if synset_id in self.entries:
            return Edit(Kind.ADD_WORD, synset_id, word=word)
        pos = next(iter(self.parallel[synset_id].values())).pos
        return Edit(Kind.TRANSLATE_SYNSET, synset_id, words=(word,), pos=pos)

    def senses(self, word: str) -> list[Entry]:
        sql = "SELECT synset_id FROM senses_of(?::VARCHAR) ORDER BY synset_id"
        return [self.entries[synset_id] for (synset_id,) in self.connection.execute(sql, [word]).fetchall()]

    def lemmas(self, word: str) -> dict[str, list[Entry]]:
        """The words that `word` may be an inflected form of, each with its fitting senses."""
        possible = possible_lemmas(word)
        found: dict[str, dict[int, Entry]] = defaultdict(dict)
        sql = """
            SELECT lookup_key(word) AS key, word, synset_id FROM edited_senses WHERE list_contains(?, key) ORDER BY ALL
        """
        rows = self.connection.execute(sql, [[lemma.key for lemma in possible]]).fetchall()
        plainest = {key: stored for key, stored, _ in sorted(rows, key=lambda row: -len(row[1]))}
        for lemma, (key, _, synset_id) in product(possible, rows):
            if lemma == (key, self.entries[synset_id].pos):
                found[plainest[key]][synset_id] = self.entries[synset_id]
        return {lemma: list(senses.values()) for lemma, senses in found.items()}

    def other_spellings(self, word: str) -> list[str]:
        """The words that sound like `word`, and are not the same."""
        sql = f"""
            WITH keys AS MATERIALIZED (
                SELECT lookup_key(word) AS key, {_PLAINEST} AS word FROM edited_senses GROUP BY 1
            )
            SELECT word FROM keys WHERE key != ? AND {SPELLING_KEY} = ? ORDER BY word
        """
        key = lookup_key(word)
        return [stored for (stored,) in self.connection.execute(sql, [key, spelling_key(key)]).fetchall()]

    def near_matches(self, word: str) -> list[str]:
        """Words that are a slip or two of the pen away."""
        # DuckDB's edit distances count bytes, which makes every slip in Bengali look small. It only shortlists.
        sql = """
            SELECT lookup_key(translate(word, '()', '')) AS key, min(word) FROM edited_senses GROUP BY key
            ORDER BY levenshtein(key, ?), key LIMIT 200
        """
        written = dict(self.connection.execute(sql, [lookup_key(word)]).fetchall())
        return [written[key] for key in get_close_matches(lookup_key(word), written, NEAR_MATCHES, cutoff=0.72)]

    def hint(self, word: str) -> str:
        """For a message that the wordnet lacks `word`."""
        meant = dict.fromkeys([*self.lemmas(word), *self.other_spellings(word), *self.near_matches(word)])
        return f" (it has {', '.join(meant)})" if meant else ""

    def links(self, synset_id: int) -> dict[str, list[int]]:
        """The tails of each relation, whichever direction the wordnet states."""
        names = sorted(self._links.get(synset_id, ()))
        return {name: tails for name in names if (tails := self.tails(synset_id, name))}

    def tails(self, head: int, relation: str) -> list[int]:
        tails = self._links.get(head, {}).get(relation, ())
        return sorted(tail for tail in tails if self._stands(head, relation, tail))

    def chain(self, synset_id: int) -> list[Entry]:
        """The way up from a synset to a root, by each one's first parent."""
        way = [synset_id]
        while parents := [parent for parent in self.tails(way[-1], HYPERNYMY) if parent not in way]:
            way.append(parents[0])
        return [self.entries[step] for step in way[1:]]

    def with_descendants(self, synset_ids: Iterable[int]) -> set[int]:
        found = frontier = set(synset_ids)
        while frontier := {child for parent in frontier for child in self.tails(parent, HYPONYMY)} - found:
            found = found | frontier
        return found

    @cached_property
    def _links(self) -> Links:
        if self._own_links is not None:
            return self._own_links
        found: Links = {}
        for head, name, tail in self.connection.execute("SELECT head_id, relation, tail_id FROM links").fetchall():
            found.setdefault(head, {}).setdefault(name, set()).add(tail)
        return found
