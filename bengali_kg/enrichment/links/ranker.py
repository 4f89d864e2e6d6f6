"""The ranker: a scorer over shortlists, with a confidence for each proposal."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.links.confidence import confidence_inputs
from bengali_kg.enrichment.links.features import Features, Shortlists
from bengali_kg.enrichment.links.network import Network
from bengali_kg.enrichment.links.profiles import Heads, Profiles
from bengali_kg.enrichment.links.rules import Rules
from bengali_kg.enrichment.links.scorer import Scorer, score
from bengali_kg.enrichment.logistic import Reals, confidence
from bengali_kg.enrichment.sparse import Floats
from bengali_kg.wordnet.relations import relation as meaning_of

PROPOSALS = 10


@dataclass(frozen=True)
class Ranker:
    scorer: Scorer
    calibration: Reals
    base_rates: Reals  # by relation: the share of the heads' top proposals that recover a hidden link

    def save(self, folder: Path) -> None:
        (folder / "ranker.safetensors").write_bytes(
            save({"calibration": self.calibration, "base_rates": self.base_rates})
        )
        self.scorer.save(folder)

    @classmethod
    def load(cls, folder: Path) -> Ranker:
        return cls(Scorer.load(folder), **load_file(folder / "ranker.safetensors"))

    @property
    def relations(self) -> list[str]:
        return self.scorer.relations

    @property
    def proposed_relations(self) -> list[str]:
        """Of a relation and its inverse, only one."""
        return [name for name in self.relations if meaning_of(name).forward]


class Ranked(NamedTuple):
    """Shortlists, each (queries, tails), with what the ranker makes of them."""

    lists: Shortlists
    scores: Floats  # (queries, tails + 1), the last for "no link is missing"
    allowed: NDArray[np.bool_]
    linked: NDArray[np.bool_]  # (queries,): whether the head has the relation already

    @property
    def tails(self) -> Ids:
        return self.lists.tails

    def beliefs(self) -> Reals:
        """(queries, tails): each tail's share of the softmax."""
        odds = np.exp(self.scores - self.scores.max(axis=1, keepdims=True), dtype=np.float64)
        return odds[:, :-1] / odds.sum(axis=1, keepdims=True)

    def best(self) -> tuple[Ids, Reals]:
        """The best tails that may be proposed, or -1, and the belief in each."""
        beliefs = np.where(self.allowed, self.beliefs(), -1)
        order = np.argsort(-beliefs, axis=1, kind="stable")[:, :PROPOSALS]
        beliefs = np.take_along_axis(beliefs, order, axis=1)
        return np.where(beliefs >= 0, np.take_along_axis(self.tails, order, axis=1), -1), beliefs.clip(0)


class Proposer:
    """A ranker at work on one relation of one network."""

    def __init__(self, ranker: Ranker, profiles: Profiles, network: Network, relation: str) -> None:
        self.ranker, self.index = ranker, ranker.relations.index(relation)
        self.features, self.rules = Features(profiles, network, relation), Rules(profiles, network, relation)

    def rank(self, heads: Heads) -> Ranked:
        lists = self.features.shortlists(heads)
        scores = self.scores(lists.features)
        scores[:, :-1][lists.tails < 0] = -np.inf
        return Ranked(lists, scores, self.rules.allow(heads, lists.tails), heads.itself @ self.features.out_degree > 0)

    def scores(self, features: Floats) -> Floats:
        return score(self.ranker.scorer.weights, np.full(len(features), self.index), features)

    def propose(self, ranked: Ranked) -> tuple[Ids, Reals]:
        """(queries, PROPOSALS) tails, the best first or -1, and the confidence in each."""
        tails, beliefs = ranked.best()
        inputs = confidence_inputs(beliefs, self.index, len(self.ranker.relations), ranked.linked)
        return tails, np.minimum.accumulate(confidence(self.ranker.calibration, inputs), axis=1)
