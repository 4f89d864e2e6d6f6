"""The assets. Each module is a group."""

from bengali_kg.pipeline.assets import enrichment, evaluation, graph, lexicons, models, report, wordnet, words
from bengali_kg.pipeline.declaring import STEPS

__all__ = ["STEPS", "enrichment", "evaluation", "graph", "lexicons", "models", "report", "wordnet", "words"]
