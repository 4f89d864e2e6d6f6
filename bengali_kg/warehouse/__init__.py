"""Where results are kept: schemas, the artifact store, the history and the DuckDB views over them."""
