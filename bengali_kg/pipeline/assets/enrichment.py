"""What the wordnet may lack, and what is wrong with it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pyarrow as pa

from bengali_kg.base.relational import query
from bengali_kg.editing.settlement import settle
from bengali_kg.editing.verdicts import Entry
from bengali_kg.embedding.graph import Split
from bengali_kg.embedding.tasks import Progress
from bengali_kg.enrichment.links.texts import Sources
from bengali_kg.evaluation.encoding import triple_table
from bengali_kg.evaluation.folds import FOLDS, PAPER_PROTOCOL
from bengali_kg.evaluation.leak_free import WHOLE
from bengali_kg.pipeline.declaring import asset
from bengali_kg.pipeline.recording import record_in
from bengali_kg.pipeline.tasks import each_fold, each_of
from bengali_kg.warehouse.decisions import DECIDED, ROOTS, UNDER_A_FOREIGN_PARENT
from bengali_kg.warehouse.records import SUGGESTION_HISTORY
from bengali_kg.warehouse.settled import settled_tables
from bengali_kg.warehouse.tables import FINDINGS, MOVES, PREDICTED_TRIPLES, RUNNERS_UP, SUGGESTIONS
from bengali_kg.wordnet.findings import find_faults

if TYPE_CHECKING:
    from bengali_kg.embedding.model import Model
    from bengali_kg.enrichment.links.encoder import Encodings
    from bengali_kg.enrichment.links.profiles import Profiles
    from bengali_kg.enrichment.links.ranker import Ranker

_EDITED = """
    SELECT synset_id, pos, words, gloss FROM edited EXCEPT SELECT synset_id, pos, words, gloss FROM base ORDER BY 1
"""
_RUNNERS_UP = """
    SELECT head_id, relation, unnest(tails) AS tail_id, generate_subscripts(tails, 1) AS rank
    FROM (SELECT head_id, relation, runners_up::BIGINT[] AS tails FROM found WHERE rank = 1) ORDER BY ALL
"""


@asset(FINDINGS)
def findings(synsets: pa.Table, edges: pa.Table, foreign_edges: pa.Table) -> pa.Table:
    return find_faults(synsets, edges, foreign_edges)


# A review goes on between runs, and the view leaves a link out as soon as it is decided.
@asset(SUGGESTIONS, RUNNERS_UP, each=each_fold([WHOLE]), record=record_in(SUGGESTION_HISTORY), outlives=("decisions",))
def suggestions(
    ranker: Ranker,
    profiles: Profiles,
    encodings: Encodings,
    parallel_synsets: pa.Table,
    ontology: pa.Table,
    dictionary: pa.Table,
    decisions: Sequence[Entry],
    synsets: pa.Table,
    edges: pa.Table,
    foreign_edges: pa.Table,
    base_synsets: pa.Table,
    base_edges: pa.Table,
    progress: Progress,
) -> dict[str, pa.Table]:
    """For the wordnet as reviewers have left it, and without any link that they have decided."""
    from bengali_kg.enrichment.links.evidence import Names
    from bengali_kg.enrichment.links.suggestions import Closed, suggest_links

    settled = settled_tables(settle(decisions, synsets, edges, foreign_edges, base_synsets, base_edges))
    synsets, sources = settled["edited_synsets"], Sources(parallel_synsets, ontology, dictionary)
    if len(edited := query(_EDITED, edited=synsets, base=base_synsets)):
        profiles = profiles.updated(edited, sources, encodings)
    placed = query(f"{ROOTS} UNION {UNDER_A_FOREIGN_PARENT}", **settled, foreign_edges=foreign_edges)
    closed = Closed(query(DECIDED, **settled), placed["head_id"].to_pylist())
    names = Names(profiles, synsets, parallel_synsets)
    found = suggest_links(ranker, profiles, names, settled["edited_edges"], closed, progress)
    return {"suggestions": found.drop_columns("runners_up"), "runners_up": query(_RUNNERS_UP, found=found)}


@asset(MOVES, each=each_fold([WHOLE]))
def moves(
    ranker: Ranker,
    profiles: Profiles,
    parallel_synsets: pa.Table,
    base_synsets: pa.Table,
    base_edges: pa.Table,
    progress: Progress,
) -> pa.Table:
    from bengali_kg.enrichment.links.evidence import Names
    from bengali_kg.enrichment.links.moves import suggest_moves

    return suggest_moves(ranker, profiles, Names(profiles, base_synsets, parallel_synsets), base_edges, progress)


@asset(PREDICTED_TRIPLES, each=each_of("model", folds=FOLDS[:1], protocol=PAPER_PROTOCOL))
def predicted_triples(
    model: Model, split: Split, predictions: int, data: str, device: str, progress: Progress
) -> pa.Table:
    from bengali_kg.embedding.prediction import best_new_triples

    triples, scores = best_new_triples(model, split, predictions, device, progress)
    return triple_table(split.vocabulary, triples, score=scores, data=[data] * len(scores))
