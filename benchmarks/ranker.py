"""Fit one ranker on a wordnet and print its leak-free scores, without a warehouse or the other models."""

import argparse
import time
from pathlib import Path

import numpy as np
import pyarrow as pa

from bengali_kg.embedding.recipes import RANKER_EMBEDDING
from bengali_kg.embedding.tasks import run_task
from bengali_kg.embedding.training import train
from bengali_kg.enrichment.links.fitting import fit_ranker
from bengali_kg.enrichment.links.measuring import ranker_ranks
from bengali_kg.enrichment.links.profiles import Profiles
from bengali_kg.evaluation.baselines import popularity
from bengali_kg.evaluation.leak_free import WHOLE, edges_of, hold_out_pairs, without_pairs, word_graph
from bengali_kg.evaluation.synsets import tail_ranks
from bengali_kg.wordnet.parse import parse_source
from bengali_kg.wordnet.release import read_release


def measure(source: Path, language: str, fold: int) -> None:
    tables = parse_source(read_release(source, language).lines())
    synsets, senses = tables["base_synsets"], tables["base_senses"]
    held_out = hold_out_pairs(tables["base_edges"], senses, seed=0)
    validation, training = held_out["edge_validation"], edges_of(held_out["training_edges"], fold)
    fitting = without_pairs(training, validation)
    known, test = (fitting, validation) if fold == WHOLE else (training, edges_of(held_out["edge_folds"], fold))
    report("popularity", test, tail_ranks(popularity, synsets, known, test))

    vocabulary, triples, _ = word_graph(senses, fitting)
    embedding, _ = train("complex", RANKER_EMBEDDING, vocabulary, triples)
    variants = {"without glosses": synsets.drop_columns("gloss").append_column("gloss", pa.nulls(len(synsets)))}
    if synsets["gloss"].null_count < len(synsets):
        variants["with glosses"] = synsets
    for name, variant in variants.items():
        start, profiles = time.perf_counter(), Profiles.of(variant)
        ranker = fit_ranker(profiles, senses, fitting, validation, embedding, unseen=float(fold != WHOLE))
        report(
            f"ranker {name}, in {time.perf_counter() - start:.0f} s", test, ranker_ranks(ranker, profiles, known, test)
        )


def report(title: str, test: pa.Table, ranks: np.ndarray) -> None:
    print(title)
    relations = np.array(test["relation"].to_pylist())
    for relation in np.unique(relations):
        if len(own := ranks[relations == relation]) >= 50:
            print(
                f"  {relation:24}{len(own):6}  MRR {np.mean(1 / own):.3f}  Hits@10 {np.mean(own <= 10):.3f}", flush=True
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("--language", default="bengali")
    parser.add_argument("--fold", type=int, default=WHOLE, help="a test fold; by default, score the validation set")
    arguments = parser.parse_args()
    run_task(lambda progress: measure(arguments.source, arguments.language, arguments.fold), "cpu", lambda done: None)
