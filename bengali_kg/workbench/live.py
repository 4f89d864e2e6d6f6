"""The edited wordnet, kept up with each verdict without asking the views again."""

from bisect import bisect_left, insort
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice, takewhile

import duckdb

from bengali_kg.editing.edits import Edit, Fact
from bengali_kg.editing.settlement import Settlement
from bengali_kg.review.synsets import Entry, Links, Wordnet
from bengali_kg.wordnet.inflection import possible_lemmas
from bengali_kg.wordnet.lookup import SPELLING_KEY
from bengali_kg.wordnet.relations import relation
from bengali_kg.wordnet.spelling import lookup_key, spelling_key

MATCHES = 30


class Entries(Mapping[int, Entry]):
    def __init__(self, settlement: Settlement) -> None:
        self.settlement = settlement

    def __getitem__(self, synset_id: int) -> Entry:
        synset = self.settlement.wordnet.synsets[synset_id]
        return Entry(synset_id, synset.pos, synset.words, synset.gloss)

    def __iter__(self) -> Iterator[int]:
        return iter(self.settlement.wordnet.synsets)

    def __len__(self) -> int:
        return len(self.settlement.wordnet.synsets)


class Live:
    """Its indexes hold every link and word that has ever been there. The settlement says which still are."""

    def __init__(self, settlement: Settlement, connection: duckdb.DuckDBPyConnection) -> None:
        self._links: Links = {}
        self.settlement, self.wordnet = settlement, Wordnet(connection, Entries(settlement), self._links, self._stands)
        for draft in (settlement.release, settlement.wordnet):
            for (head, name), tails in draft.links.items():
                for tail in tails:
                    self._add_link(head, name, tail)
        self._new_words: list[tuple[str, int, str]] = []

    def note(self, edit: Edit) -> None:
        for fact in edit.effects():
            if fact.about == "link":
                self._add_link(fact.synset_id, fact.name, fact.tail_id)
            elif fact.about == "word":
                insort(self._new_words, (lookup_key(fact.name), fact.synset_id, fact.name))

    def search(self, typed: str) -> list[int]:
        """The synsets of that id, word, spelling or lemma, then those with a word that begins so, in any language."""
        if not (key := lookup_key(typed)):
            return []
        by_id = [int(key)] if key.isdecimal() and len(key) < 19 and int(key) in self.wordnet.entries else []
        lemmas = (lemma.key for lemma in possible_lemmas(typed))
        exact = [
            own for wanted in (key, *self._by_sound.get(spelling_key(key), ()), *lemmas) for own in self._with(wanted)
        ]
        return list(dict.fromkeys([*by_id, *exact, *self._with(key, whole=False)]))[:MATCHES]

    def _with(self, key: str, whole: bool = True) -> Iterator[int]:
        draft = self.settlement.wordnet
        for words in (self._new_words, self._words):
            later = (words[place] for place in range(bisect_left(words, (key,)), len(words)))
            fitting = takewhile(lambda row: row[0] == key if whole else row[0].startswith(key), later)
            for _, synset_id, word in islice(fitting, MATCHES):
                if draft.value(Fact("word", synset_id, word) if word else Fact("synset", synset_id)):
                    yield synset_id

    @cached_property
    def _words(self) -> list[tuple[str, int, str]]:
        """Each key, its synset, and the word if it is ours."""
        sql = """
            SELECT lookup_key(word), synset_id, word FROM (FROM senses UNION FROM edited_senses)
            UNION ALL SELECT lookup_key(unnest(words)), synset_id, '' FROM parallel_synsets ORDER BY ALL
        """
        return self.wordnet.connection.execute(sql).fetchall()

    @cached_property
    def _by_sound(self) -> dict[str, list[str]]:
        sql = f"SELECT {SPELLING_KEY}, list(key) FROM (SELECT DISTINCT lookup_key(word) AS key FROM senses) GROUP BY 1"
        return dict(self.wordnet.connection.execute(sql).fetchall())

    def _add_link(self, head: int, name: str, tail: int) -> None:
        self._links.setdefault(head, {}).setdefault(name, set()).add(tail)
        if inverse := relation(name).inverse:
            self._links.setdefault(tail, {}).setdefault(inverse, set()).add(head)

    def _stands(self, head: int, name: str, tail: int) -> bool:
        draft, inverse = self.settlement.wordnet, relation(name).inverse or ""
        is_linked = draft.links.get((head, name), {}).get(tail) or draft.links.get((tail, inverse), {}).get(head)
        return bool(is_linked) and tail in draft.synsets
