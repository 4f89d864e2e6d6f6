"""The declared schema of every table."""

from dataclasses import dataclass

import pyarrow as pa

TEXT, INTEGER, REAL, BOOLEAN = pa.string(), pa.int64(), pa.float64(), pa.bool_()
TEXTS, INTEGERS, REALS, JSON = pa.list_(TEXT), pa.list_(INTEGER), pa.list_(REAL), pa.json_()


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    schema: pa.Schema
    key: tuple[str, ...]

    def conform(self, rows: pa.Table) -> pa.Table:
        """`rows` in this schema. A missing or surplus column, a null or a value that does not fit is an error."""
        if sorted(rows.column_names) != sorted(self.schema.names):
            raise ValueError(f"{self.name} needs the columns {self.schema.names}, and got {rows.column_names}")
        return rows.select(self.schema.names).cast(self.schema).combine_chunks()


def describe(column: pa.Field) -> str:
    return str(column.metadata[b"description"].decode())


def _column(name: str, kind: pa.DataType, description: str, nullable: bool = False) -> pa.Field:
    return pa.field(name, kind, nullable, {"description": description})


def _table(name: str, description: str, key: list[pa.Field], *others: pa.Field) -> Table:
    return Table(name, description, pa.schema([*key, *others]), tuple(column.name for column in key))


_SYNSET_ID = _column("synset_id", INTEGER, "The synset's id, the same in every language.")
_RELATION = _column("relation", TEXT, "The relation, read from head to tail.")
_TRIPLE = [_column("head", TEXT, "The first word."), _RELATION, _column("tail", TEXT, "The second word.")]
_EDGE = [_column("head_id", INTEGER, "The first synset."), _RELATION, _column("tail_id", INTEGER, "The second synset.")]
_ENDS = [_EDGE[0].with_nullable(True), _EDGE[2].with_nullable(True)]
_REVIEWED = _column(
    "reviewed", BOOLEAN, "Whether reviewers added it, as an export of ours says. If so, it is never evaluated."
)
_WORDS_LINKED = _column("words_linked", BOOLEAN, "Whether training still links these words, by any relation or sense.")
_PLACE = [_column("file", TEXT, "The file within the release."), _column("line", INTEGER, "The line, counted from 1.")]
_LINE_TEXT = _column("text", TEXT, "The line as it is written.")
_PROTOCOL = _column("protocol", TEXT, "What was held out: word triples (paper) or synset pairs (leak_free).")
_FOLD = _column("fold", INTEGER, "The fold: 1, 2 or 3.")
_METHOD = [
    _column("model", TEXT, "distmult, complex, hole or ranker, or the baseline popularity or inverse_lookup."),
    _column("recipe", TEXT, "The recipe with any changes to it; none for a baseline."),
    _column("engine", TEXT, "What trained the model; none for a baseline."),
]
_EXPERIMENT = [_PROTOCOL, *_METHOD]
_DATA = _column("data", TEXT, "The language, or sample for the small model-written wordnet.")
_DEVICE = _column("device", TEXT, "Where the model was trained: cpu or cuda.")
_METRICS = {
    "mrr": "Mean reciprocal rank",
    "hits_at_1": "Share of ranks of 1",
    "hits_at_3": "Share of ranks of 3 or better",
    "hits_at_10": "Share of ranks of 10 or better",
}

SOURCE = _table(
    "source", "Every line of the release for the warehouse's language, as it is written.", _PLACE, _LINE_TEXT
)
SYNSETS = _table(
    "synsets",
    "The wordnet's concepts, each a set of synonyms.",
    [_SYNSET_ID],
    _column("pos", TEXT, "noun, verb, adjective or adverb."),
    _column("words", TEXTS, "The synonyms in the source's order: NFC, with _ for a space."),
    _column("gloss", TEXT, "The definition, if the source has one.", nullable=True),
    _column("examples", TEXTS, "Example sentences."),
)
SENSES = _table("senses", "Which word belongs to which synset.", [_column("word", TEXT, "A word."), _SYNSET_ID])
EDGES = _table(
    "edges",
    "The labelled, directed links whose two synsets both exist in this language.",
    _EDGE,
    _REVIEWED,
)
FOREIGN_EDGES = _table(
    "foreign_edges", "The release's links that have an end which this language lacks.", _EDGE, _REVIEWED
)
REJECTED_ROWS = _table(
    "rejected_rows",
    "The lines of the release that could not be read.",
    _PLACE,
    _column("reason", TEXT, "What is wrong with the line."),
    _LINE_TEXT,
)
TRIPLES = _table("triples", "Every edge spread over its words, plus synonymy within each synset.", _TRIPLE)
FOLDS = _table(
    "folds",
    "Three disjoint sets of test triples. Each fold trains on every triple outside its own set.",
    [_PROTOCOL, _FOLD, *_TRIPLE],
)
VALIDATION = _table("validation", "The triples to tune on, disjoint from all test sets.", [_PROTOCOL, *_TRIPLE])
EDGE_FOLDS = _table(
    "edge_folds",
    "Three disjoint sets of test edges, each all the edges of 5% of the linked synset pairs.",
    [_PROTOCOL, _FOLD, *_EDGE],
    _WORDS_LINKED,
)
EDGE_VALIDATION = _table("edge_validation", "The edges to tune on: another 5% of the pairs.", [_PROTOCOL, *_EDGE])
TRAINING_EDGES = _table("training_edges", "All that a leak-free fold may learn from.", [_PROTOCOL, _FOLD, *_EDGE])
LEAKAGE = _table(
    "leakage",
    "How much each protocol's training data gives away about its test sets.",
    [_PROTOCOL, _FOLD],
    _column("held_out", INTEGER, "Test triples or edges."),
    _column("words_linked", REAL, "The share whose two words are linked in training."),
    _column("synsets_linked", REAL, "The share whose two synsets are linked in training."),
)
RANKS = _table(
    "ranks",
    "Filtered ranks: of a test triple's head and tail among all words, or of a test edge's tail among all synsets.",
    [*_EXPERIMENT, _FOLD, *_TRIPLE, *_ENDS, _column("side", TEXT, "Which end was asked for: head or tail.")],
    _WORDS_LINKED,
    _column("rank", REAL, "1 is best. A tie takes the mean of the ranks that it spans."),
)
METRICS = _table(
    "metrics",
    "MRR and Hits@k for each model, fold and relation.",
    [*_EXPERIMENT, _FOLD, _RELATION],
    _column("queries", INTEGER, "How many ranks: two for each test triple, one for each test edge."),
    *(_column(name, REAL, f"{meaning}.") for name, meaning in _METRICS.items()),
    _column("linked_queries", INTEGER, "How many of the queries have words that training still links."),
    _column("linked_mrr", REAL, "The MRR of those.", nullable=True),
    _column("unlinked_mrr", REAL, "The MRR of the others.", nullable=True),
)
EVALUATION_SUMMARY = _table(
    "evaluation_summary",
    "Each model and baseline: the mean and the spread over the three folds.",
    _EXPERIMENT,
    *(
        _column(name + suffix, REAL, f"{meaning}: {statistic} over the folds.")
        for name, meaning in _METRICS.items()
        for suffix, statistic in [("", "the mean"), ("_std", "the sample standard deviation")]
    ),
    _column("train_seconds", REAL, "Mean time to train one fold."),
    _column("rank_seconds", REAL, "Mean time to rank one fold."),
    _DEVICE,
    _DATA,
    _column("published_mrr", REAL, "The paper's MRR, for real Bengali data.", nullable=True),
)
TRIALS = _table(
    "trials",
    "The recipes that searches have tried, scored on the validation triples. One that diverged has no metrics.",
    _METHOD,
    _column("settings", JSON, "The whole recipe."),
    *(_column(name, REAL, f"{meaning}.", nullable=True) for name, meaning in _METRICS.items()),
    _column("train_seconds", REAL, "The time that training took."),
    _DEVICE,
)
PREDICTED_TRIPLES = _table(
    "predicted_triples",
    "Each model's best triples, by relation, between words that the wordnet does not link. They come from the "
    "training of fold 1, and nobody has checked them.",
    [*_METHOD, *_TRIPLE],
    _column("score", REAL, "The model's score, comparable within a model. It is not a probability."),
    _PROTOCOL,
    _column("fold", INTEGER, "The fold whose training made the prediction."),
    _DATA,
)
CALIBRATION = _table(
    "calibration",
    "How well the confidence in each query's top proposal holds on the test edges, among queries with and without "
    "a hidden link.",
    [_FOLD, _RELATION, _column("heads", TEXT, "all, or unlinked: those that lack the relation in training.")],
    _column("queries", INTEGER, "The heads that the figures stand for. Those without a hidden link are sampled."),
    _column("base_rate", REAL, "The share of top proposals that recover a hidden link."),
    _column("error", REAL, "The mean gap between confidence and that share, over ten equal-count bins."),
    _column("brier", REAL, "The mean squared error of the confidence."),
    _column("base_brier", REAL, "That of always answering with the base rate."),
    _column("precision_at_200", REAL, "The share that recover a hidden link, among the 200 most confident."),
    _column("bin_confidence", REALS, "The mean confidence in each bin, from the most confident down."),
    _column("bin_share", REALS, "The share of each bin that recovers a hidden link."),
)
SUGGESTIONS = _table(
    "suggestions",
    "Links that the wordnet may lack and that no reviewer has decided, from a ranker fitted on all of it.",
    _EDGE,
    _column("rank", INTEGER, "Its place among the proposals for this head and relation."),
    _column(
        "confidence", REAL, "The chance that such a proposal recovers a link that was hidden, not that it is true."
    ),
    _column("evidence", TEXT, "Why it is proposed."),
)
FINDINGS = _table(
    "findings",
    "The wordnet's own faults.",
    [
        _column(
            "kind",
            TEXT,
            "cycle, self_link, wrong_pos, missing_inverse, missing_hypernym, isolated or untranslated_parent.",
        ),
        _column("synset_ids", INTEGERS, "The synsets concerned."),
        # The edge concerned, as far as there is one. For a missing inverse, it is the repair.
        *(column.with_nullable(True) for column in _EDGE),
    ],
    _column("detail", TEXT, "The fault, in words."),
)

TABLES = {
    table.name: table
    for table in (
        *(SOURCE, SYNSETS, SENSES, EDGES, FOREIGN_EDGES, REJECTED_ROWS, FINDINGS, TRIPLES),
        *(FOLDS, VALIDATION, EDGE_FOLDS, EDGE_VALIDATION, TRAINING_EDGES, LEAKAGE),
        *(RANKS, METRICS, EVALUATION_SUMMARY, TRIALS, CALIBRATION, PREDICTED_TRIPLES, SUGGESTIONS),
    )
}
