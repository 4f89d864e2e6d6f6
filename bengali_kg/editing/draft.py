"""A wordnet in memory, to which edits are applied. Nothing else changes a wordnet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import pyarrow as pa

from bengali_kg.editing.edits import NEW_IDS, Edit, Effects, Fact, Value
from bengali_kg.wordnet.lines import Synset
from bengali_kg.wordnet.links import Edge
from bengali_kg.wordnet.relations import forward_link, relation


class Blocked(Exception):
    """The wordnet does not allow the edit, and is as it was."""

    def __init__(self, flag: Literal["gone", "contradicted"], cause: str) -> None:
        super().__init__(cause)
        self.flag = flag


@dataclass
class Draft:
    synsets: dict[int, Synset]
    # The edges that state each link, by its head and relation, and then its tail. They include the foreign ones.
    links: dict[tuple[int, str], dict[int, frozenset[Edge]]]

    @classmethod
    def of(cls, synsets: pa.Table, edges: Iterable[Edge]) -> Draft:
        columns = (synsets[name].to_pylist() for name in Synset._fields)
        draft = cls({row[0]: Synset(*row) for row in zip(*columns, strict=True)}, {})
        for edge in edges:
            head, name, tail = forward_link(*edge)
            tails = draft.links.setdefault((head, name), {})
            tails[tail] = tails.get(tail, frozenset()) | {edge}
        return draft

    def copy(self) -> Draft:
        return Draft(dict(self.synsets), {start: dict(tails) for start, tails in self.links.items()})

    def edges(self) -> Iterator[Edge]:
        """Without those of a new synset that has been taken back."""
        for (head, _), tails in self.links.items():
            for tail, edges in tails.items():
                if all(end in self.synsets or end not in NEW_IDS for end in (head, tail)):
                    yield from edges

    def value(self, fact: Fact) -> Value:
        synset = self.synsets.get(fact.synset_id)
        match fact.about:
            case "link":
                return bool(self._stating(fact))
            case "inverse":
                return len({head for head, _, _ in self._stating(fact)}) == 2
            case "synset":
                return synset is not None
            case "word":
                return synset is not None and fact.name in synset.words
            case _:
                return synset and getattr(synset, fact.about)

    def has(self, effects: Effects) -> bool:
        return all(self.value(fact) == value for fact, value in effects.items())

    def twin_of(self, new: Edit) -> int | None:
        """A synset with the same words and parent as a new one, under another id. For a draft that never changes."""
        for synset in self._by_word.get(new.words[0], []):
            link = Fact("link", *forward_link(synset.synset_id, new.relation, new.tail_id or 0))
            if synset.synset_id != new.synset_id and set(new.words) <= set(synset.words) and self.value(link):
                return synset.synset_id
        return None

    def apply(self, edit: Edit, effects: Effects) -> None:
        """Bring about those of the edit's effects that are given: all of them, or none."""
        blank = Synset(edit.synset_id, edit.pos, list(edit.words), edit.gloss or None, [])
        self._change(effects, blank, like=None)

    def restore(self, facts: Iterable[Fact], like: Draft) -> None:
        """Have `facts`, which are of one synset or of links, as another wordnet has them."""
        self._change({fact: like.value(fact) for fact in facts}, None, like)

    def _change(self, effects: Effects, blank: Synset | None, like: Draft | None) -> None:
        changes = {fact: value for fact, value in effects.items() if self.value(fact) != value}
        of_links = {fact: value for fact, value in changes.items() if fact.about in ("link", "inverse")}
        of_synset = {fact: value for fact, value in changes.items() if fact not in of_links}
        synsets = {fact.synset_id: self._revised(fact.synset_id, of_synset, blank) for fact in list(of_synset)[:1]}
        for link in (fact for fact, value in of_links.items() if value):
            if not (like and like._way_back(link)):  # a cycle of the release's own comes back with its links
                self._require_room(link, known=synsets)

        for synset_id, synset in synsets.items():
            if synset:
                self.synsets[synset_id] = synset
            else:
                del self.synsets[synset_id]
        for link, value in of_links.items():
            edges = like._stating(link) if like else self._both_ways(link) if value else None
            tails = self.links.setdefault((link.synset_id, link.name), {})
            if edges:
                tails[link.tail_id] = edges
            else:
                tails.pop(link.tail_id, None)

    def _revised(self, synset_id: int, changes: Effects, blank: Synset | None) -> Synset | None:
        exists = changes.get(Fact("synset", synset_id))
        if exists is False:
            return None
        if not (synset := blank if exists else self.synsets.get(synset_id)):
            raise Blocked("gone", f"the wordnet has no synset {synset_id}")
        added, removed = (
            [fact.name for fact, value in changes.items() if fact.about == "word" and value is wanted]
            for wanted in (True, False)
        )
        kept = [word for word in synset.words if word not in removed]
        # A new spelling takes the place of the old one.
        place = next((place for place, word in enumerate(synset.words) if word in removed), len(kept))
        if not (words := list(dict.fromkeys([*kept[:place], *added, *kept[place:]]))):
            raise Blocked("contradicted", f"it would leave the synset {synset_id} without a word")
        pos, gloss = (changes.get(Fact(name, synset_id), getattr(synset, name)) for name in ("pos", "gloss"))
        return Synset(synset_id, str(pos), words, str(gloss) if gloss else None, synset.examples)

    def _require_room(self, link: Fact, known: Iterable[int]) -> None:
        for end in {link.synset_id, link.tail_id}.difference(known):
            if end not in self.synsets:
                raise Blocked("gone", f"the wordnet has no synset {end}")
        if link.about == "link" and (way := self._way_back(link)):
            raise Blocked("contradicted", f"it would close a cycle through the synsets {way}")

    def _way_back(self, link: Fact) -> list[int]:
        """The shortest way from a link's tail to its head, if there is one and the relation allows none."""
        if not relation(link.name).transitive:
            return []
        came_from, frontier = {link.tail_id: link.tail_id}, [link.tail_id]
        for synset_id in frontier:
            for tail in self.links.get((synset_id, link.name), {}).keys() - came_from.keys():
                came_from[tail] = synset_id
                frontier.append(tail)
        way = [link.synset_id] if link.synset_id in came_from else []
        while way and way[-1] != link.tail_id:
            way.append(came_from[way[-1]])
        return way[::-1]

    def _stating(self, link: Fact) -> frozenset[Edge]:
        return self.links.get((link.synset_id, link.name), {}).get(link.tail_id, frozenset())

    def _both_ways(self, link: Fact) -> frozenset[Edge]:
        """The link's edges, with one more for each direction that has none."""
        _, head, name, tail = link
        stated, inverse = self._stating(link), relation(name).inverse
        directions = [(head, name, tail), *([(tail, inverse, head)] if inverse else [])]
        return stated | {edge for edge in directions if edge[0] not in {start for start, _, _ in stated}}

    @cached_property
    def _by_word(self) -> dict[str, list[Synset]]:
        found = defaultdict(list)
        for synset in self.synsets.values():
            for word in synset.words:
                found[word].append(synset)
        return found
