"""Place the held-out verbs of the SemEval-Verb taxonomy, as `suggest --file` attaches new words."""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
import pyarrow as pa

from bengali_kg.base.relational import query
from bengali_kg.enrichment.links.encoder import Encodings
from bengali_kg.enrichment.links.fitting import fit_ranker, fit_scorer
from bengali_kg.enrichment.links.placing import attach
from bengali_kg.enrichment.links.profiles import Profiles
from bengali_kg.enrichment.links.texts import Sources
from bengali_kg.evaluation.leak_free import without_pairs
from bengali_kg.warehouse.tables import TABLES
from bengali_kg.wordnet.links import edge_table
from bengali_kg.wordnet.relations import HYPERNYMY

CALIBRATING = 50  # one edge in so many


def measure(folder: Path, split: str, encoder: str) -> None:
    def lines(suffix: str) -> list[list[str]]:
        return [line.split("\t") for line in (folder / f"semeval_verb.{suffix}").read_text("utf-8").splitlines()]

    numbers = {name: number for number, (name, _) in enumerate(lines("terms"))}
    words = [term.partition("||")[0] for term, _ in lines("desc")]
    glosses = [text.partition(" is to ")[2] or text for _, text in lines("desc")]
    parents = defaultdict(set)
    for parent, child in lines("taxo"):
        parents[numbers[child]].add(numbers[parent])
    known, held_out = ({int(number) for (number,) in lines(f"terms.{name}")} for name in ("train", split))

    def nearest_known(term: int) -> set[int]:
        return {above for parent in parents[term] for above in ({parent} & known or nearest_known(parent))}

    terms = pa.table({"synset_id": range(len(words)), "word": words, "gloss": glosses})
    terms = query("SELECT *, 'verb' AS pos, [word] AS words FROM terms", terms=terms)
    synsets, asked = terms.take(sorted(known)), terms.take(sorted(held_out))
    edges = edge_table((term, HYPERNYMY, parent) for term in sorted(known) for parent in sorted(nearest_known(term)))
    sources, encodings = (
        Sources(*(TABLES[name].schema.empty_table() for name in Sources._fields)),
        Encodings.of(encoder, terms),
    )
    profiles, validation = Profiles.of(synsets, sources, encodings), edges[::CALIBRATING]
    fitting = without_pairs(edges, validation)
    ranker = fit_ranker(fit_scorer(profiles, fitting), profiles, fitting, validation, unseen=0)
    found = attach(ranker, profiles, sources, encodings, synsets, edges, asked)
    best = query("SELECT arg_max(synset_id, confidence) AS id FROM found GROUP BY query ORDER BY query", found=found)
    pairs = list(zip(sorted(held_out), best["id"].to_pylist(), strict=True))
    print(f"Of {len(pairs):,} terms, roots included, the first proposal is")
    print(f"  the direct parent:              {np.mean([first in parents[term] for term, first in pairs]):.3f}")
    print(f"  the nearest ancestor that it has: {np.mean([first in nearest_known(term) for term, first in pairs]):.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with semeval_verb.terms, .desc, .taxo and the three splits")
    parser.add_argument("--split", choices=["validation", "test"], default="validation")
    parser.add_argument("--encoder", default="")
    given = parser.parse_args()
    measure(given.folder, given.split, given.encoder)
