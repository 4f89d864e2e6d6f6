"""The steps from the wordnet to the folds."""

from bengali_kg.build.context import Build
from bengali_kg.evaluation.folds import hold_out
from bengali_kg.evaluation.leak_free import hold_out_pairs
from bengali_kg.evaluation.leakage import measure_leakage
from bengali_kg.warehouse.artifacts import Artifact
from bengali_kg.wordnet.findings import find_faults
from bengali_kg.wordnet.triples import stated_triples


def triples(build: Build) -> list[Artifact]:
    return build.publish(build.derive(["triples"], stated_triples, build.inputs("senses", "edges")))


def folds(build: Build) -> list[Artifact]:
    inputs, size, seed = build.inputs("triples"), build.settings.test_size, build.settings.split_seed
    return build.publish(build.derive(["folds", "validation"], hold_out, inputs, size=size, seed=seed))


def edge_folds(build: Build) -> list[Artifact]:
    names, inputs = ["edge_folds", "edge_validation", "training_edges"], build.inputs("edges", "senses")
    return build.publish(build.derive(names, hold_out_pairs, inputs, seed=build.settings.split_seed))


def leakage(build: Build) -> list[Artifact]:
    inputs = build.inputs("senses", "edges", "triples", "folds", "edge_folds", "training_edges")
    return build.publish(build.derive(["leakage"], measure_leakage, inputs))


def findings(build: Build) -> list[Artifact]:
    return build.publish(build.derive(["findings"], find_faults, build.inputs("synsets", "edges", "foreign_edges")))
