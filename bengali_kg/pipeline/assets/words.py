"""The words that the wordnet may lack."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pyarrow as pa

from bengali_kg.base.relational import query
from bengali_kg.editing.settlement import settle
from bengali_kg.editing.verdicts import Entry
from bengali_kg.embedding.tasks import Progress
from bengali_kg.evaluation.leak_free import WHOLE
from bengali_kg.evaluation.new_words import NEW_WORDS, hold_out_words, without_words, words_of
from bengali_kg.pipeline.declaring import Files, Made, asset
from bengali_kg.pipeline.recording import record_trainings
from bengali_kg.pipeline.tasks import each_fold, each_ranker, word_test_folds
from bengali_kg.warehouse.decisions import WORD_VERDICTS
from bengali_kg.warehouse.settled import settled_tables
from bengali_kg.warehouse.tables import COMMON_WORDS, WORD_FOLDS, WORD_SUGGESTIONS, WORD_VALIDATION

if TYPE_CHECKING:
    from bengali_kg.enrichment.words.clues import Clues
    from bengali_kg.enrichment.words.leads import Leads
    from bengali_kg.enrichment.words.ranker import WordRanker

WORD_RANKER = Files(
    "word_ranker",
    "Ranks the synsets that a word may belong to, by cognates, lexicons and spelling. One is fitted for each fold of "
    "new_words, and one on the whole wordnet.",
    "bengali_kg.enrichment.words.ranker:WordRanker",
)
WORD_LEADS = Files(
    "word_leads",
    "Each candidate word's likely synsets, with the evidence, before any verdict is heeded.",
    "bengali_kg.enrichment.words.leads:Leads",
)
COMMONEST = 10_000


@asset(WORD_FOLDS, WORD_VALIDATION)
def word_folds(base_senses: pa.Table, split_seed: int) -> Made:
    sets = hold_out_words(base_senses, split_seed)
    return Made(sets, {"folds": sets["word_folds"]["fold"].unique().to_pylist()})


@asset(
    WORD_RANKER,
    each=each_ranker(word_test_folds, protocol=NEW_WORDS, model="word_ranker", recipe="tuned", engine="lightgbm"),
    record=record_trainings,
)
def word_ranker(
    clues: Clues,
    base_synsets: pa.Table,
    base_senses: pa.Table,
    base_edges: pa.Table,
    word_folds: pa.Table,
    fold: int,
    progress: Progress,
) -> WordRanker:
    from bengali_kg.enrichment.words.features import Features
    from bengali_kg.enrichment.words.index import Index
    from bengali_kg.enrichment.words.ranker import fit_word_ranker

    senses = without_words(base_senses, words_of(word_folds, fold))
    return fit_word_ranker(Features(Index(clues, base_synsets, senses, base_edges)), progress)


@asset(WORD_LEADS, COMMON_WORDS, each=each_fold([WHOLE]))
def word_leads(
    word_ranker: WordRanker,
    clues: Clues,
    base_synsets: pa.Table,
    base_senses: pa.Table,
    base_edges: pa.Table,
    progress: Progress,
) -> dict[str, Leads | pa.Table]:
    from bengali_kg.enrichment.words.candidates import commonest
    from bengali_kg.enrichment.words.features import Features
    from bengali_kg.enrichment.words.index import Index
    from bengali_kg.enrichment.words.leads import find_leads

    index = Index(clues, base_synsets, base_senses, base_edges)
    return {
        "word_leads": find_leads(word_ranker, Features(index), progress),
        "common_words": commonest(index, COMMONEST),
    }


# As with links, the view leaves a word out as soon as it is decided.
@asset(WORD_SUGGESTIONS, outlives=("decisions",))
def word_suggestions(
    word_leads: Leads,
    decisions: Sequence[Entry],
    synsets: pa.Table,
    edges: pa.Table,
    foreign_edges: pa.Table,
    base_synsets: pa.Table,
    base_senses: pa.Table,
    base_edges: pa.Table,
) -> Made:
    from bengali_kg.enrichment.words.suggestions import learned_coefficients, suggest_words

    settled = settled_tables(settle(decisions, synsets, edges, foreign_edges, base_synsets, base_edges))
    coefficients = learned_coefficients(word_leads, query(WORD_VERDICTS, **settled, base_senses=base_senses))
    return Made(suggest_words(word_leads, coefficients), {"coefficients": coefficients.tolist()})
