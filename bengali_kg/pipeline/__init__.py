"""The assets, and running them. No other package imports Dagster."""
