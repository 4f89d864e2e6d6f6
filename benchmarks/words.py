"""What each kind of evidence adds to the word ranker, and the fit of its confidence.

python -m benchmarks.words --source DIR --dictionary FILE --thesaurus FILE [--refit]
"""

import argparse
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from bengali_kg.base.relational import query
from bengali_kg.enrichment.logistic import confidence, fit_logistic
from bengali_kg.enrichment.words.clues import Clues
from bengali_kg.enrichment.words.confidence import COEFFICIENTS
from bengali_kg.enrichment.words.features import Features
from bengali_kg.enrichment.words.index import Index
from bengali_kg.enrichment.words.leads import Leads, find_leads
from bengali_kg.enrichment.words.measuring import hidden_word_ranks
from bengali_kg.enrichment.words.ranker import fit_word_ranker
from bengali_kg.evaluation.new_words import hold_out_words, without_words
from bengali_kg.lexicons.frequencies import word_frequencies
from bengali_kg.lexicons.reading import read_lexicons
from bengali_kg.warehouse.tables import TABLES
from bengali_kg.wordnet.parallel import DEFAULT
from bengali_kg.wordnet.parse import parse_source
from bengali_kg.wordnet.release import read_release

VERDICTS = Path(__file__).with_name("word_verdicts.tsv")  # model-labelled, on real candidates for the Bengali data
EVIDENCE = {
    "spelling and compounds": (),
    "and Hindi": ("parallel_synsets",),
    "and Hindi and the thesaurus": ("parallel_synsets", "thesaurus"),
    "and Hindi and the dictionary": ("parallel_synsets", "dictionary"),
    "and the dictionary and the thesaurus": ("dictionary", "thesaurus"),
    "and all three": ("parallel_synsets", "dictionary", "thesaurus"),
}
PULL, PARTS = 1, 5

type Tables = dict[str, pa.Table]


def clues_of(tables: Tables, used: tuple[str, ...]) -> Clues:
    given = {name: tables[name][: None if name in used else 0] for name in EVIDENCE["and all three"]}
    return Clues.of(
        **given, word_list=tables["word_list"], frequencies=word_frequencies("bengali", tables["word_list"])
    )


def compare_evidence(tables: Tables) -> None:
    synsets, senses, edges = (tables[name] for name in ("synsets", "senses", "edges"))
    hidden = hold_out_words(senses, seed=0)["word_validation"]
    for name, used in EVIDENCE.items():
        clues = clues_of(tables, used)
        ranker = fit_word_ranker(Features(Index(clues, synsets, without_words(senses, hidden), edges)))
        ranks = hidden_word_ranks(ranker.scores, clues, synsets, senses, edges, hidden)["rank"].to_numpy()
        print(f"{name:40} MRR {np.mean(1 / ranks):.3f}, Hits@1 {np.mean(ranks <= 1):.3f}", flush=True)


def refit(tables: Tables) -> None:
    """On the leads both with and without the lexicons, which then share one set of coefficients."""
    parts = []
    for used in (EVIDENCE["and Hindi"], EVIDENCE["and all three"]):
        features = Features(Index(clues_of(tables, used), tables["synsets"], tables["senses"], tables["edges"]))
        parts.append(find_leads(fit_word_ranker(features), features))
    leads = Leads.joined(parts)
    judged = query(
        """
        SELECT place, verdict = 'right' AS is_right, hash(word) % $parts AS part
        FROM leads JOIN verdicts USING (word, synset_id) ORDER BY place
        """,
        {"parts": PARTS},
        leads=leads.rows.append_column("place", [np.arange(len(leads.rows))]),
        verdicts=pyarrow.csv.read_csv(VERDICTS, parse_options=pyarrow.csv.ParseOptions(delimiter="\t")),
    )
    places, is_right, part = (column.to_numpy() for column in judged.columns)
    inputs, unseen = leads.inputs[places], np.zeros(len(places))

    def fitted(rows: np.ndarray) -> np.ndarray:
        return fit_logistic(inputs[rows], is_right[rows], np.ones(rows.sum()), np.zeros(len(COEFFICIENTS)), PULL)

    for name, value in zip(COEFFICIENTS, fitted(part >= 0), strict=True):
        print(f'    "{name}": {value:.2f},')
    for left_out in range(PARTS):
        unseen[part == left_out] = confidence(fitted(part != left_out), inputs[part == left_out])
    print(f"On {len(places):,} rows, each predicted by a fit without its word:")
    for low, high in [(0, 0.4), (0.4, 0.6), (0.6, 0.8), (0.8, 0.9), (0.9, 1)]:
        band = (low < unseen) & (unseen <= high)
        print(f"{low} to {high}: {band.sum()} rows, mean {unseen[band].mean():.2f}, right {is_right[band].mean():.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("--source", "--dictionary", "--thesaurus"):
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument("--refit", action="store_true", help="Print the coefficients of the confidence.")
    given = parser.parse_args()
    tables = parse_source(read_release(given.source, "bengali", [DEFAULT]).lines())
    tables |= read_lexicons({"dictionary": [given.dictionary], "thesaurus": [given.thesaurus], "word_list": []})
    (refit if given.refit else compare_evidence)({name: TABLES[name].conform(rows) for name, rows in tables.items()})


if __name__ == "__main__":
    main()
