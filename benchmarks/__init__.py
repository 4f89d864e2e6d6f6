"""Measurements that the docs quote. Run one with `python -m benchmarks.NAME --help`."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each task has one core, as in the pipeline
