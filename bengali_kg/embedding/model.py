"""A trained model: its vectors, its vocabulary and its settings."""

import json
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from bengali_kg.base.errors import UserError
from bengali_kg.embedding.graph import Ids, Vocabulary
from bengali_kg.embedding.scoring import SCORINGS
from bengali_kg.wordnet.inflection import possible_lemmas
from bengali_kg.wordnet.spelling import lookup_key, spelling_key

if TYPE_CHECKING:
    import pandas as pd

TRIPLES_AT_ONCE = 10_000


class DivergedError(UserError):
    def __str__(self) -> str:
        return f"Training {self.args[0]} diverged. Lower learning_rate."


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    settings: dict[str, Any]
    vocabulary: Vocabulary = field(repr=False)
    word_vectors: NDArray[np.float32] = field(repr=False)  # (words, dim)
    relation_vectors: NDArray[np.float32] = field(repr=False)  # (2 * relations, dim): for tails, then for heads
    seen: NDArray[np.bool_] = field(repr=False)  # (words,): whether training met the word; if not, its vector is zero

    @classmethod
    def trained(
        cls, name: str, settings: dict[str, Any], vocabulary: Vocabulary, triples: Ids, words: Tensor, slots: Tensor
    ) -> "Model":
        """The model of vectors that were trained on `triples`, wherever they are."""
        if not (words.norm(dim=1).max().square() * slots.norm(dim=1).max()).square().isfinite():
            raise DivergedError(name)
        seen, by_slot = vocabulary.seen_in(triples), slots.cpu().numpy()
        by_slot[len(vocabulary.relations) :] = by_slot[vocabulary.head_slots]
        return cls(name, settings, vocabulary, words.cpu().numpy() * seen[:, None], by_slot, seen)

    def score(self, head: str, relation: str, tail: str) -> float:
        """The score of `tail` as an answer to (head, relation, ?). Higher is more likely."""
        return float(self._scores(head, self._relation_id(relation))[self._word_id(tail)])

    def scores(self, triples: "pd.DataFrame") -> "pd.Series[float]":
        """The score of each row's `head`, `relation` and `tail`, under the same index."""
        if missing := {"head", "relation", "tail"} - set(triples.columns):
            raise UserError(f"The triples need the columns head, relation and tail, and have no {min(missing)}.")
        heads, slots, tails = (
            np.fromiter(map(cache(find), map(str, triples[column])), np.int64)
            for column, find in [("head", self._word_id), ("relation", self._relation_id), ("tail", self._word_id)]
        )
        queries, found = heads * self.vocabulary.slots + slots, np.empty(len(triples), np.float32)
        for start in range(0, len(found), TRIPLES_AT_ONCE):
            part = slice(start, start + TRIPLES_AT_ONCE)
            found[part] = np.vecdot(self.query_vectors(queries[part]).numpy(), self.word_vectors[tails[part]])
        return triples.assign(score=found)["score"]

    def neighbours(self, word: str, k: int = 10) -> list[tuple[str, float]]:
        """The `k` other words whose vectors are nearest, with their cosines."""
        vectors, own = torch.from_numpy(self.word_vectors), self._word_id(word)
        cosines = torch.cosine_similarity(vectors, vectors[own, None]).masked_fill(~torch.from_numpy(self.seen), -2)
        cosines[own] = -2
        return self._best(cosines, min(k, int(self.seen.sum()) - 1))

    def tails(self, head: str, relation: str, k: int = 10) -> list[tuple[str, float]]:
        """The `k` best answers to (head, relation, ?) with their scores, known ones included."""
        return self._best(self._scores(head, self._relation_id(relation)), k)

    def heads(self, relation: str, tail: str, k: int = 10) -> list[tuple[str, float]]:
        """The `k` best answers to (?, relation, tail) with their scores, known ones included."""
        return self._best(self._scores(tail, self.vocabulary.head_slots[self._relation_id(relation)]), k)

    def query_vectors(self, queries: Ids, device: str = "cpu") -> Tensor:
        """(queries, dim) vectors whose dot product with a word's vector is its score."""
        words, slots = np.divmod(queries, self.vocabulary.slots)
        return SCORINGS[self.name].query(
            torch.as_tensor(self.word_vectors[words], device=device),
            torch.as_tensor(self.relation_vectors[slots], device=device),
        )

    def save(self, folder: Path) -> None:
        from safetensors.numpy import save

        arrays = {"word_vectors": self.word_vectors, "relation_vectors": self.relation_vectors, "seen": self.seen}
        (folder / "model.safetensors").write_bytes(save(arrays))
        self.vocabulary.save(folder)
        (folder / "settings.json").write_bytes(json.dumps({"name": self.name, "settings": self.settings}).encode())

    @classmethod
    def load(cls, folder: Path | str) -> "Model":
        from safetensors.numpy import load_file

        vocabulary = Vocabulary.load(Path(folder))
        parts = json.loads(Path(folder, "settings.json").read_bytes()) | load_file(Path(folder, "model.safetensors"))
        return cls(vocabulary=vocabulary, **parts)

    def _scores(self, word: str, slot: int) -> Tensor:
        query = self.query_vectors(np.array([self._word_id(word) * self.vocabulary.slots + slot]))[0]
        return (torch.from_numpy(self.word_vectors) @ query).masked_fill(torch.from_numpy(~self.seen), -torch.inf)

    def _best(self, scores: Tensor, k: int) -> list[tuple[str, float]]:
        best, words = scores.topk(max(0, min(k, int(self.seen.sum()))))
        return [(self.vocabulary.words[word], score) for word, score in zip(words.tolist(), best.tolist(), strict=True)]

    @cached_property
    def _word_ids(self) -> dict[str, int]:
        return {word: i for i, word in enumerate(self.vocabulary.words)}

    @cached_property
    def _words_by_key(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for word in self.vocabulary.words:
            found[lookup_key(word)].append(word)
        return dict(found)

    def _word_id(self, word: str) -> int:
        """That of the word as it is written, or else of the most similar one that has its lookup key."""
        written = "_".join(unicodedata.normalize("NFC", word).split())
        if (word_id := self._word_ids.get(written)) is not None and self.seen[word_id]:
            return word_id
        if not (same := self._words_by_key.get(lookup_key(word))):
            raise UserError(f"The wordnet has no word {word!r}{self._hint(word)}.")
        if not (seen := [other for other in same if self.seen[self._word_ids[other]]]):
            raise UserError(f"The word {word!r} is in no training triple, so the model has learned nothing about it.")
        return self._word_ids[max(seen, key=lambda other: SequenceMatcher(None, written, other).ratio())]

    def _hint(self, word: str) -> str:
        keys, sound = self._words_by_key, spelling_key(lookup_key(word))
        meant = [lemma.key for lemma in possible_lemmas(word) if lemma.key in keys]
        meant += [key for key in keys if spelling_key(key) == sound]
        return f" (it has {', '.join(keys[key][0] for key in dict.fromkeys(meant))})" if meant else ""

    def _relation_id(self, relation: str) -> int:
        if relation not in self.vocabulary.relations:
            raise UserError(f"There is no relation {relation!r}. There are: {', '.join(self.vocabulary.relations)}.")
        return self.vocabulary.relations.index(relation)
