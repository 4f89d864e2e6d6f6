"""What comes from outside: the release, and the reviewers' decisions."""

import pyarrow as pa

from bengali_kg.pipeline.declaring import Step, add_step, asset
from bengali_kg.pipeline.releases import take_release
from bengali_kg.warehouse.records import DECISIONS
from bengali_kg.warehouse.tables import (
    BASE_EDGES,
    BASE_SENSES,
    BASE_SYNSETS,
    CHANGES,
    EDGES,
    FOREIGN_EDGES,
    ONTOLOGY,
    ONTOLOGY_NODES,
    PARALLEL_SYNSETS,
    REJECTED_ROWS,
    SENSES,
    SOURCE,
    SOURCE_IDS,
    SYNSETS,
)
from bengali_kg.wordnet.parse import parse_source

PARSED = (
    *(SYNSETS, SENSES, EDGES, FOREIGN_EDGES, REJECTED_ROWS, BASE_SYNSETS, BASE_SENSES, BASE_EDGES),
    *(SOURCE_IDS, PARALLEL_SYNSETS, ONTOLOGY, ONTOLOGY_NODES),
)

add_step(Step("wordnet", (SOURCE, *PARSED, CHANGES), work=take_release))
add_step(Step("wordnet", (DECISIONS,), work=lambda run, step: None))  # the log is always read as it stands


@asset(*PARSED)
def parsed(source: pa.Table) -> dict[str, pa.Table]:
    return parse_source(source)
