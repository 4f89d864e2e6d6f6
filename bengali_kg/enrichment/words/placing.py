"""The synsets that some given words could join."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from bengali_kg.base.relational import query
from bengali_kg.enrichment.logistic import Reals, confidence
from bengali_kg.enrichment.sparse import Floats
from bengali_kg.enrichment.words.clues import Clues
from bengali_kg.enrichment.words.features import Features, Shortlists
from bengali_kg.enrichment.words.index import Index
from bengali_kg.enrichment.words.leads import LEAST_ODDS, Leads
from bengali_kg.enrichment.words.ranker import WordRanker
from bengali_kg.enrichment.words.suggestions import MOST
from bengali_kg.wordnet.release import PARTS_OF_SPEECH

UNBACKED = 0.3  # what is left of the confidence where a word has a gloss, and only its form points at the synset


def join(
    ranker: WordRanker, coefficients: Reals, clues: Clues, synsets: pa.Table, edges: pa.Table, asked: pa.Table
) -> pa.Table:
    """For each row of `asked`, which has `word`, `pos` and `gloss`: its place as `query`, and its best synsets."""
    entries = query("SELECT word, pos, coalesce(gloss, '') AS meaning FROM asked", asked=asked)
    clues, ids = clues.defining(entries).knowing(asked["word"])
    senses = query("SELECT unnest(words) AS word, synset_id FROM synsets", synsets=synsets)
    index, parts = Index(clues, synsets, senses, edges), []
    glossed = ids[asked["gloss"].is_valid().to_numpy()]
    for lists in Features(index).shortlists(np.unique(ids)):
        lists = lists.take(~lists.is_member)
        rows, inputs = Leads.of(index, lists, odds := ranker.scores(lists))
        chance = confidence(coefficients, inputs) * _doubts(lists, odds, has_gloss=np.isin(lists.words, glossed))
        found = {"id": lists.words, "pos": index.pos[lists.synsets], "confidence": chance}
        parts.append(pa.table(found | {name: rows[name] for name in ("synset_id", "evidence")}))
    wanted = pc.index_in(asked["pos"], pa.array(PARTS_OF_SPEECH))
    return query(
        """
        SELECT query, NULL::TEXT AS relation, synset_id, confidence, evidence
        FROM asked JOIN found ON asked.id = found.id AND coalesce(asked.pos = found.pos, true)
        QUALIFY row_number() OVER (PARTITION BY query ORDER BY confidence DESC, synset_id) <= $most
        """,
        {"most": MOST},
        asked=pa.table({"query": np.arange(len(ids)), "id": ids, "pos": wanted}),
        found=pa.concat_tables(parts),
    )


def _doubts(lists: Shortlists, odds: Floats, has_gloss: NDArray[np.bool_]) -> Reals:
    """The confidence was fitted on leads alone. It holds neither for weaker ones, nor against a gloss."""
    is_spelling, is_named = lists.witnesses["sound"] >= 0, lists.witnesses["means"] >= 0
    is_backed = is_spelling | is_named | (lists.features["cognate_loose_best"] == 1)
    weakness = np.where(is_spelling | is_named, 0, (odds - LEAST_ODDS).clip(max=0))
    return np.exp(weakness) * np.where(has_gloss & ~is_backed, UNBACKED, 1)
