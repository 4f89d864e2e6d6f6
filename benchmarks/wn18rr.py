"""Train ComplEx on WN18RR and rank its test triples, to hold the trainer and the ranking against published scores."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from benchmarks.graphs import read_published
from benchmarks.peers import timed
from bengali_kg.embedding.devices import Hardware
from bengali_kg.embedding.ranking import filtered_ranks
from bengali_kg.embedding.recipes import TUNED
from bengali_kg.embedding.training import train

# Chosen on WN18RR's validation triples.
RECIPE = replace(
    TUNED,
    dim=512,
    epochs=25,
    negatives=2048,
    regularisation=0.15,
    self_negative=1,
    learning_rate=0.1,
    relation_learning_rate=0.1,
    init_scale=0.01,
)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with train.txt, valid.txt and test.txt")
    graph, device = read_published(parser.parse_args().folder), Hardware.here().device("auto")
    torch.set_flush_denormal(True)
    (model, _), seconds = timed(lambda: train("complex", RECIPE, graph.vocabulary, graph.train, device))
    print(f"Trained in {seconds:.0f} s on {device}, in {model.settings['precision']}")
    for name, triples in {"valid": graph.valid, "test": graph.test}.items():
        ranks = filtered_ranks(model, graph.ranking(triples), device)
        hits = "  ".join(f"Hits@{k} {np.mean(ranks <= k):.3f}" for k in (1, 3, 10))
        print(f"{name:6}{len(triples):,} triples  MRR {np.mean(1 / ranks):.3f}  {hits}")
