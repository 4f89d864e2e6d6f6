"""The ranker: a scorer over shortlists, blended with word embeddings, with a confidence for each proposal."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from safetensors.numpy import load_file, save
from scipy.sparse import csr_array

from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.links.confidence import confidence_inputs
from bengali_kg.enrichment.links.features import Features
from bengali_kg.enrichment.links.network import Network
from bengali_kg.enrichment.links.profiles import Heads, Profiles
from bengali_kg.enrichment.links.rules import Rules
from bengali_kg.enrichment.links.scorer import Weights, score
from bengali_kg.enrichment.logistic import Reals, confidence
from bengali_kg.enrichment.sparse import Floats

PROPOSALS = 10


@dataclass(frozen=True)
class Ranker:
    relations: list[str]
    scorer: Weights
    vectors: Floats  # (synsets, dim): the mean embedding of each synset's words
    maps: Floats  # (relations, dim, dim): the embedding's score is head @ map @ tail
    blend: Reals  # the weights of the scorer's score and of the embedding's
    calibration: Reals

    def save(self, folder: Path) -> None:
        arrays = {name: getattr(self, name) for name in ("vectors", "maps", "blend", "calibration")}
        (folder / "ranker.safetensors").write_bytes(save(arrays))
        (folder / "scorer.safetensors").write_bytes(save(self.scorer))
        (folder / "relations.json").write_bytes(json.dumps(self.relations).encode())

    @classmethod
    def load(cls, folder: Path) -> Ranker:
        relations = json.loads((folder / "relations.json").read_bytes())
        return cls(relations, load_file(folder / "scorer.safetensors"), **load_file(folder / "ranker.safetensors"))

    def adapted(self, profiles: Profiles, synsets: pa.Table) -> tuple[Ranker, Profiles]:
        """For `synsets`, in the place of the `profiles` that it was fitted with. A new synset has no embedding."""
        edited = Profiles.of(synsets)
        vectors, known = np.zeros((len(edited), self.vectors.shape[1]), np.float32), np.isin(edited.ids, profiles.ids)
        vectors[known] = self.vectors[profiles.index(edited.ids[known])]
        return replace(self, vectors=vectors), edited


class Ranked(NamedTuple):
    """Shortlists, each (queries, tails), with what the ranker makes of them."""

    tails: Ids  # -1 where a list is not full
    parts: Floats  # (queries, tails + 1, 2): the two scores that are blended, last for "no link is missing"
    allowed: NDArray[np.bool_]
    linked: NDArray[np.bool_]  # (queries,): whether the head has the relation already

    def scores(self, blend: Reals) -> Reals:
        return np.where(np.pad(self.tails >= 0, ((0, 0), (0, 1)), constant_values=True), self.parts @ blend, -np.inf)

    def beliefs(self, blend: Reals) -> Reals:
        scores = self.scores(blend)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def best(self, blend: Reals) -> tuple[Ids, Reals]:
        """The best tails that may be proposed, or -1, and the belief in each."""
        beliefs = np.where(self.allowed, self.beliefs(blend)[:, :-1], -1)
        order = np.argsort(-beliefs, axis=1, kind="stable")[:, :PROPOSALS]
        beliefs = np.take_along_axis(beliefs, order, axis=1)
        return np.where(beliefs >= 0, np.take_along_axis(self.tails, order, axis=1), -1), beliefs.clip(0)


class Proposer:
    """A ranker at work on one relation of one network."""

    def __init__(self, ranker: Ranker, profiles: Profiles, network: Network, relation: str) -> None:
        self.ranker, self.index = ranker, ranker.relations.index(relation)
        self.features, self.rules = Features(profiles, network, relation), Rules(profiles, network, relation)

    def rank(self, heads: Heads, forced: csr_array | None = None) -> Ranked:
        ranker, (tails, features) = self.ranker, self.features.shortlists(heads, forced)
        learned = score(ranker.scorer, np.full(len(tails), self.index), features.astype(np.float32), np.concatenate)
        asked = heads.itself @ ranker.vectors @ ranker.maps[self.index]
        embedded = np.einsum("qd,qtd->qt", asked, ranker.vectors[tails]) * (tails >= 0)
        embedded -= embedded.sum(axis=1, keepdims=True) / (tails >= 0).sum(axis=1, keepdims=True).clip(1)
        parts = np.stack([learned, np.pad(embedded, ((0, 0), (0, 1)))], axis=-1)
        return Ranked(tails, parts, self.rules.allow(heads, tails), heads.itself @ self.features.out_degree > 0)

    def propose(self, ranked: Ranked) -> tuple[Ids, Reals]:
        """(queries, PROPOSALS) tails, the best first or -1, and the confidence in each."""
        tails, beliefs = ranked.best(self.ranker.blend)
        inputs = confidence_inputs(beliefs, self.index, len(self.ranker.relations), ranked.linked)
        return tails, np.minimum.accumulate(confidence(self.ranker.calibration, inputs), axis=1)
