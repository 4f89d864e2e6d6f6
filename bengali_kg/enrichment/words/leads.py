"""Leads: the words and synsets that may go together, each with all that its confidence depends on."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from bengali_kg.embedding.graph import Ids
from bengali_kg.embedding.tasks import Progress
from bengali_kg.enrichment.logistic import Reals
from bengali_kg.enrichment.sparse import Floats
from bengali_kg.enrichment.threads import side_by_side
from bengali_kg.enrichment.words.candidates import candidates
from bengali_kg.enrichment.words.confidence import confidence_inputs
from bengali_kg.enrichment.words.evidence import evidence
from bengali_kg.enrichment.words.features import Features, Shortlists, word_chunks
from bengali_kg.enrichment.words.index import Index
from bengali_kg.enrichment.words.ranker import LITTLE_PROMISE, WordRanker

LEAST_ODDS = -2.5  # of the ranker. Weaker leads are many, and seldom right


class Leads(NamedTuple):
    rows: pa.Table  # word, synset_id, kind, frequency, evidence
    inputs: Reals  # (rows, coefficients)

    @classmethod
    def of(cls, index: Index, lists: Shortlists, odds: Floats) -> Leads:
        is_kind = [index.sizes[lists.synsets] == 0, lists.witnesses["sound"] >= 0, index.is_member[lists.words]]
        rows = {
            "word": pa.array(index.written(lists.words), pa.string()),
            "synset_id": index.ids[lists.synsets],
            "kind": np.select(is_kind, ["translation", "spelling", "new_sense"], "new_word"),
            "frequency": index.frequency[lists.words],
            "evidence": pa.array(evidence(index, lists), pa.string()),
        }
        return cls(pa.table(rows), confidence_inputs(index, lists, odds))

    @classmethod
    def joined(cls, parts: list[Leads]) -> Leads:
        return cls(pa.concat_tables(part.rows for part in parts), np.concatenate([part.inputs for part in parts]))

    def save(self, folder: Path) -> None:
        pq.write_table(self.rows, folder / "leads.parquet")
        np.save(folder / "inputs.npy", self.inputs.astype(np.float32))

    @classmethod
    def load(cls, folder: Path) -> Leads:
        return cls(pq.ParquetFile(folder / "leads.parquet").read(), np.load(folder / "inputs.npy").astype(np.float64))


def find_leads(ranker: WordRanker, features: Features, progress: Progress = lambda done: None) -> Leads:
    chunks = word_chunks(candidates(features.index))
    return Leads.joined(side_by_side(partial(_leads, ranker, features), chunks, progress))


def _leads(ranker: WordRanker, features: Features, words: Ids) -> Leads:
    index, lists = features.index, features.of(words, untranslated=True)
    is_spelling = lists.witnesses["sound"] >= 0
    is_worth_asking = np.where(
        is_spelling, _is_more_standard(index, lists), lists.features["promise_against_best"] > LITTLE_PROMISE
    )
    lists = lists.take(is_worth_asking & ~lists.is_member)
    odds = ranker.scores(lists)
    # A wordnet seldom has two spellings of a word, so the ranker thinks little of any.
    kept = (odds > LEAST_ODDS) | (lists.witnesses["sound"] >= 0)
    return Leads.of(index, lists.take(kept), odds[kept])


def _is_more_standard(index: Index, lists: Shortlists) -> NDArray[np.bool_]:
    """Whether each word is commoner than the synset's spelling of it, or alone is in a dictionary."""
    new, old = lists.words, lists.witnesses["sound"]
    return (index.frequency[new] > index.frequency[old]) | (index.is_headword[new] & ~index.is_headword[old])
