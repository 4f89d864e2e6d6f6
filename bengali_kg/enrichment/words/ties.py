"""The ties that lead from a word to other words, and so to their synsets.

No tie leads from a word to itself. So what is found for a word of the wordnet would be found if it were missing too.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.sparse import largest, nearest, row_ids, row_sizes, unit_rows, with_values
from bengali_kg.enrichment.words.compounds import Compounds
from bengali_kg.enrichment.words.index import Index
from bengali_kg.enrichment.words.inventory import Inventory

KEPT = 30  # words of each tie
COMMON = 300  # a word that more definitions have says little about which of them are alike
COMMON_PART = 1  # in a million words: a word of no wordnet or dictionary must be so common to count as part of another
OWN_SYNONYM, OTHER_SYNONYM = 0.7, 0.3  # how alike two parts are that the wordnet, or a dictionary, gives as synonyms
SYNONYMS = ("means", "meant", "shared_senses", "shared_thesaurus")
SHARP = 6  # a likeness is raised to this power, so that one near match outweighs many far ones


class Tie(NamedTuple):
    strengths: csr_array  # (queries, the inventory's words)
    to: Inventory


class Ties:
    def __init__(self, index: Index) -> None:
        self.index, ones = index, index.clues.ones
        self.means, self.mentions = ones("means"), ones("mentions")
        self.meant = self.means.T.tocsr()
        self.groups = {kind: ones(kind) for kind in ("senses", "thesaurus")} | {"meanings": self.meant}
        self.in_groups = {kind: _by_size(groups).T.tocsr() for kind, groups in self.groups.items()}

        uses = self.mentions.sum(axis=0)
        self.rarity = np.log((len(uses) + 1) / (uses + 1)) / np.log(len(uses) + 1)
        self.definitions = unit_rows(with_values(self.mentions, self.rarity[self.mentions.indices]))
        self.by_token = self.definitions.multiply(index.is_member[:, None]).multiply(uses <= COMMON).T.tocsr()
        self.by_token.eliminate_zeros()

        words, senses = index.clues.words, index.own.senses
        synonyms = (senses @ senses.T).sign() * OWN_SYNONYM + (self.means + self.meant) * OTHER_SYNONYM
        is_part = index.is_member | index.is_headword | (index.frequency >= COMMON_PART)
        parts, members = np.flatnonzero(is_part), np.flatnonzero(index.is_member)
        self.compounds = Compounds(words["key"].combine_chunks(), parts, members, synonyms)

    def of(self, words: Ids) -> dict[str, Tie]:
        index, asked = self.index, self.index.clues.words.take(words)
        spelled = {f"spelling_{name}": rows.power(SHARP) for name, rows in index.own.alike(asked)._asdict().items()}
        told = dict(self._by_lexicons(words))
        own = {"sound": index.own.same("sound", asked), **spelled, **told, **self.compounds.ties(words)}
        cognates = {
            f"cognate_{name}": rows.power(SHARP) for name, rows in index.parallel.alike(asked)._asdict().items()
        }
        cognates["synonym_cognate"] = self._cognates_of(words, sum(told[name] for name in SYNONYMS))
        ties = {name: Tie(self._to_other_members(words, rows), index.own) for name, rows in own.items()}
        return ties | {name: Tie(_positive(rows), index.parallel) for name, rows in cognates.items()}

    def _cognates_of(self, words: Ids, rows: csr_array) -> csr_array:
        others = largest(_positive(with_values(rows, rows.data * (rows.indices != words[row_ids(rows)]))), KEPT)
        tied = np.unique(others.indices)
        return others[:, tied] @ self.index.parallel.same("close", self.index.clues.words.take(tied))

    def _by_lexicons(self, words: Ids) -> Iterator[tuple[str, csr_array]]:
        mentions = self.mentions[words]
        yield "means", self.means[words]
        yield "meant", self.meant[words]
        yield "mentions", with_values(mentions, self.rarity[mentions.indices])
        yield "defined_alike", nearest(self.definitions[words], self.by_token, KEPT, least=0.05)
        for kind, groups in self.groups.items():
            yield f"shared_{kind}", self.in_groups[kind][words] @ groups

    def _to_other_members(self, words: Ids, rows: csr_array) -> csr_array:
        counts = self.index.is_member[rows.indices] & (rows.indices != words[row_ids(rows)])
        return largest(_positive(with_values(rows, rows.data * counts)), KEPT)


def _by_size(groups: csr_array) -> csr_array:
    """To be in one group says less, the larger it is."""
    return with_values(groups, row_sizes(groups)[row_ids(groups)] ** -0.5)


def _positive(rows: csr_array) -> csr_array:
    rows = rows.copy()
    rows.eliminate_zeros()
    return rows
