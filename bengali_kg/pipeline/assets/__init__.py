"""The assets. Each module is a group."""

from bengali_kg.pipeline.assets import enrichment, evaluation, graph, models, report, wordnet
from bengali_kg.pipeline.declaring import STEPS

__all__ = ["STEPS", "enrichment", "evaluation", "graph", "models", "report", "wordnet"]
