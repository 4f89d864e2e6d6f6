"""The knowledge graph, and what each protocol holds out of it."""

import pyarrow as pa
import pyarrow.compute as pc

from bengali_kg.embedding.graph import Split
from bengali_kg.evaluation.encoding import split_of
from bengali_kg.evaluation.folds import PAPER_PROTOCOL, hold_out
from bengali_kg.evaluation.leak_free import LEAK_FREE, edges_of, hold_out_pairs, word_graph
from bengali_kg.pipeline.declaring import Files, asset
from bengali_kg.pipeline.tasks import each_fold
from bengali_kg.warehouse.tables import EDGE_FOLDS, EDGE_VALIDATION, FOLDS, TRAINING_EDGES, TRIPLES, VALIDATION
from bengali_kg.wordnet.triples import word_triples

SPLIT = Files(
    "split", "Each fold's word triples as arrays of numbers, for training.", "bengali_kg.embedding.graph:Split"
)


@asset(TRIPLES)
def triples(base_senses: pa.Table, base_edges: pa.Table) -> pa.Table:
    return word_triples(base_senses, base_edges)


@asset(FOLDS, VALIDATION)
def folds(triples: pa.Table, test_size: int, split_seed: int) -> dict[str, pa.Table]:
    return hold_out(triples, test_size, split_seed)


@asset(EDGE_FOLDS, EDGE_VALIDATION, TRAINING_EDGES)
def edge_folds(base_edges: pa.Table, base_senses: pa.Table, split_seed: int) -> dict[str, pa.Table]:
    return hold_out_pairs(base_edges, base_senses, split_seed)


@asset(SPLIT, each=each_fold(protocol=PAPER_PROTOCOL))
def paper_split(base_senses: pa.Table, triples: pa.Table, folds: pa.Table, fold: int) -> Split:
    return split_of(base_senses, triples, held_out=folds.filter(pc.field("fold") == fold))


@asset(SPLIT, each=each_fold(protocol=LEAK_FREE))
def leak_free_split(base_senses: pa.Table, training_edges: pa.Table, fold: int) -> Split:
    return word_graph(base_senses, edges_of(training_edges, fold))
