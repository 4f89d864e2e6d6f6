"""Models, training and ranking: arrays in, arrays out. It imports no Dagster, DuckDB or pandas."""
