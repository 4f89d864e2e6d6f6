"""The current folds of both protocols, read when the first task needs them."""

from functools import cached_property
from typing import TYPE_CHECKING

import pyarrow as pa

from bengali_kg.build.context import Build
from bengali_kg.embedding.graph import Split
from bengali_kg.evaluation.encoding import fold_splits
from bengali_kg.evaluation.folds import FOLDS, PAPER_PROTOCOL
from bengali_kg.evaluation.leak_free import LEAK_FREE, edges_of, word_graph
from bengali_kg.warehouse.artifacts import Artifact, Current, Plan

if TYPE_CHECKING:
    from bengali_kg.embedding.model import Model
    from bengali_kg.enrichment.lexicon import Lexicon
    from bengali_kg.enrichment.ranker import Ranker

SPLITTING = (fold_splits.__module__, word_graph.__module__)


class FoldData:
    def __init__(self, build: Build) -> None:
        self.build, self.current = build, build.store.current()
        self._graphs: dict[int, Split] = {}

    def inputs(self, *names: str) -> list[Artifact]:
        return [self.current.one(name) for name in names]

    def table(self, name: str) -> pa.Table:
        return self.build.read(self.current.one(name))

    def split(self, plan: Plan) -> Split:
        """The word triples of the plan's fold."""
        if plan.labels["protocol"] == PAPER_PROTOCOL:
            return self._splits[plan.labels["fold"]]
        if (fold := plan.labels["fold"]) not in self._graphs:
            self._graphs[fold] = word_graph(self.table("senses"), edges_of(self.table("training_edges"), fold))
        return self._graphs[fold]

    def edges(self, plan: Plan) -> tuple[pa.Table, pa.Table]:
        """The training edges and the test edges of the plan's fold."""
        fold = plan.labels["fold"]
        return edges_of(self.table("training_edges"), fold), edges_of(self.table("edge_folds"), fold)

    def model(self, plan: Plan, name: str = "model") -> Model:
        from bengali_kg.embedding.model import Model

        return Model.load(self.build.store.folder(_input(plan, name)))

    def ranker(self, plan: Plan) -> Ranker:
        from bengali_kg.enrichment.ranker import Ranker

        return Ranker.load(self.build.store.folder(_input(plan, "ranker")))

    @cached_property
    def lexicon(self) -> Lexicon:
        from bengali_kg.enrichment.lexicon import Lexicon

        return Lexicon.load(self.build.store.folder(self.current.one("lexicon")))

    @cached_property
    def _splits(self) -> dict[int, Split]:
        return fold_splits(*map(self.table, ("senses", "triples", "folds")))


def split_facts(current: Current, protocol: str | None) -> dict[str, int]:
    folds = current.one("edge_folds" if protocol == LEAK_FREE else "folds").facts
    return {"split_seed": folds["seed"], "held_out": folds["rows"] // len(FOLDS)}


def _input(plan: Plan, name: str) -> Artifact:
    return next(artifact for artifact in plan.inputs if artifact.name == name)
