"""Fit one ranker on a wordnet and print its leak-free scores, without a warehouse or the other models."""

import argparse
import time
from pathlib import Path

import numpy as np
import pyarrow as pa

from bengali_kg.embedding.tasks import run_task
from bengali_kg.enrichment.links.fitting import fit_ranker, fit_scorer
from bengali_kg.enrichment.links.measuring import ranker_ranks
from bengali_kg.enrichment.links.profiles import Profiles
from bengali_kg.enrichment.links.texts import VIEWS, Sources
from bengali_kg.evaluation.baselines import popularity
from bengali_kg.evaluation.leak_free import WHOLE, edges_of, hold_out_pairs, without_pairs
from bengali_kg.evaluation.synsets import tail_ranks
from bengali_kg.lexicons.reading import read_lexicons
from bengali_kg.warehouse.tables import TABLES
from bengali_kg.wordnet.parallel import read_with_parallel
from bengali_kg.wordnet.parse import parse_source
from bengali_kg.wordnet.relations import HYPERNYMY

COMMONEST = 20  # hypernyms, which are also left out of one figure


def read_tables(source: Path, language: str, dictionaries: list[str]) -> dict[str, pa.Table]:
    tables = parse_source(read_with_parallel(source, language, None, {}).lines())
    tables |= read_lexicons({"dictionary": dictionaries, "thesaurus": [], "word_list": []})
    return {name: TABLES[name].conform(rows) for name, rows in tables.items()}


def measure(tables: dict[str, pa.Table], fold: int, without: list[str]) -> None:
    synsets, held_out = tables["base_synsets"], hold_out_pairs(tables["base_edges"], tables["base_senses"], seed=0)
    validation, training = held_out["edge_validation"], edges_of(held_out["training_edges"], fold)
    fitting = without_pairs(training, validation)
    known, test = (fitting, validation) if fold == WHOLE else (training, edges_of(held_out["edge_folds"], fold))
    report("popularity", known, test, tail_ranks(popularity, synsets, known, test), len(synsets))

    if "glosses" in without:
        synsets = synsets.drop_columns("gloss").append_column("gloss", pa.nulls(len(synsets)))
    start, profiles = time.perf_counter(), Profiles.of(synsets, Sources(*map(tables.get, Sources._fields)))
    for name in [name for name in profiles.rows if name.view in without or name.kind in without]:
        del profiles.rows[name]
    scorer = fit_scorer(profiles, without_pairs(fitting, held_out["edge_folds"]))
    ranker = fit_ranker(scorer, profiles, fitting, validation, unseen=float(fold != WHOLE))
    title = f"ranker, in {time.perf_counter() - start:.0f} s"
    report(title, known, test, ranker_ranks(ranker, profiles, known, test), len(synsets))


def report(title: str, known: pa.Table, test: pa.Table, ranks: np.ndarray, last: int) -> None:
    relations = np.array(test["relation"].to_pylist())
    groups = {relation: relations == relation for relation in np.unique(relations)}
    parents, counts = np.unique(
        known["tail_id"].filter(pa.compute.equal(known["relation"], HYPERNYMY)), return_counts=True
    )
    is_common = np.isin(test["tail_id"], parents[np.argsort(-counts)[:COMMONEST]])
    groups |= {"hypernymy, not commonest": (relations == HYPERNYMY) & ~is_common, "all": np.ones(len(test), bool)}
    print(title)
    for name, own in ((name, ranks[chosen]) for name, chosen in groups.items() if chosen.sum() >= 50):
        figures = f"MRR {np.mean(1 / own):.3f}  Hits@10 {np.mean(own <= 10):.3f}  listed {np.mean(own < last):.3f}"
        print(f"  {name:26}{len(own):6}  {figures}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("--language", default="bengali")
    parser.add_argument("--dictionary", action="append", default=[])
    parser.add_argument("--fold", type=int, default=WHOLE, help="a test fold; by default, score the validation set")
    parser.add_argument("--without", action="append", default=[], help=f"glosses, one of {VIEWS[1:]}, or a kind of tie")
    given = parser.parse_args()
    found = read_tables(given.source, given.language, given.dictionary)
    run_task(lambda progress: measure(found, given.fold, given.without), "cpu", lambda done: None)
