"""Boosted trees, from LightGBM. On one thread, the same rows give the same trees."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from bengali_kg.embedding.tasks import Progress
from bengali_kg.enrichment.sparse import Floats

if TYPE_CHECKING:
    import lightgbm

SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.07,
    "num_leaves": 40,
    "min_data_in_leaf": 30,
    "lambda_l2": 10,
    "feature_fraction": 0.5,
    "max_bin": 63,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}


@dataclass(frozen=True)
class Trees:
    text: str  # in LightGBM's own format; empty where there was nothing to learn from

    @classmethod
    def fit(cls, table: Floats, answers: np.ndarray, weights: np.ndarray, rounds: int, progress: Progress) -> Trees:
        import lightgbm

        if not answers.any():
            return cls("")
        data = lightgbm.Dataset(table, answers, weight=weights, params=SETTINGS)
        booster = lightgbm.train(SETTINGS, data, rounds, callbacks=[lambda state: progress(state.iteration / rounds)])
        return cls(booster.model_to_string())

    def save(self, folder: Path) -> None:
        (folder / "trees.txt").write_bytes(self.text.encode())

    @classmethod
    def load(cls, folder: Path) -> Trees:
        return cls((folder / "trees.txt").read_bytes().decode())

    def scores(self, table: Floats) -> Floats:
        if not (self.text and len(table)):
            return np.zeros(len(table), np.float32)
        return np.asarray(self._booster.predict(table, raw_score=True, num_threads=1), np.float32)

    @cached_property
    def _booster(self) -> lightgbm.Booster:
        import lightgbm

        return lightgbm.Booster(model_str=self.text)
