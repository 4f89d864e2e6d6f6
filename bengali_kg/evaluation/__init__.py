"""Folds, baselines and metrics."""
