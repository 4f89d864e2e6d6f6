"""Whether a confidence means what it says."""

import numpy as np
from numpy.typing import NDArray

BINS = 10
TOP = 200
FIGURES = ("queries", "base_rate", "error", "brier", "base_brier", "precision_at_200", "bin_confidence", "bin_share")
Reals = NDArray[np.float64]


def calibration_figures(confidence: Reals, recovered: Reals, weights: Reals) -> dict[str, object]:
    """Figures for proposals that each stand for `weights` queries, and did or did not recover a hidden link."""
    order = np.argsort(-confidence, kind="stable")
    confidence, recovered, weights = confidence[order], recovered[order], weights[order]
    total, before = weights.sum(), weights.cumsum() - weights
    bins = (before * BINS / total).astype(int)
    base_rate = weights @ recovered / total
    top = np.minimum(weights, TOP - before).clip(0)
    filled = np.unique(bins)
    in_bin = np.bincount(bins, weights)[filled]
    return {
        "queries": round(total),
        "base_rate": base_rate,
        "error": np.abs(np.bincount(bins, weights * (confidence - recovered))).sum() / total,
        "brier": weights @ (confidence - recovered) ** 2 / total,
        "base_brier": base_rate * (1 - base_rate),
        "precision_at_200": top @ recovered / top.sum(),
        "bin_confidence": np.bincount(bins, weights * confidence)[filled] / in_bin,
        "bin_share": np.bincount(bins, weights * recovered)[filled] / in_bin,
    }
