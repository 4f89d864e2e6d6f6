"""The declared schema of every table."""

from dataclasses import dataclass

import pyarrow as pa

TEXT, INTEGER, REAL, TEXTS = pa.string(), pa.int64(), pa.float64(), pa.list_(pa.string())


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
_PLACE = [_column("file", TEXT, "The file within the release."), _column("line", INTEGER, "The line, counted from 1.")]
_LINE_TEXT = _column("text", TEXT, "The line as it is written.")
_PROTOCOL = _column("protocol", TEXT, "How triples were held out: paper.")
_FOLD = _column("fold", INTEGER, "The fold: 1, 2 or 3.")
_METHOD = [
    _column("model", TEXT, "distmult, complex or hole, or the baseline popularity or inverse_lookup."),
    _column("recipe", TEXT, "The recipe with any changes to it; none for a baseline."),
    _column("engine", TEXT, "What trained the model; none for a baseline."),
]
_EXPERIMENT = [_PROTOCOL, *_METHOD]
_DATA = _column("data", TEXT, "The language, or sample for the small model-written wordnet.")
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
    [_column("head_id", INTEGER, "The first synset."), _RELATION, _column("tail_id", INTEGER, "The second synset.")],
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
RANKS = _table(
    "ranks",
    "The filtered rank, among all words, of each test triple's head and tail.",
    [*_EXPERIMENT, _FOLD, *_TRIPLE, _column("side", TEXT, "Which word was asked for: head or tail.")],
    _column("rank", REAL, "1 is best. A tie takes the mean of the ranks that it spans."),
)
METRICS = _table(
    "metrics",
    "MRR and Hits@k for each model, fold and relation.",
    [*_EXPERIMENT, _FOLD, _RELATION],
    _column("queries", INTEGER, "How many ranks: two for each test triple."),
    *(_column(name, REAL, f"{meaning}.") for name, meaning in _METRICS.items()),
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
    _column("device", TEXT, "Where the model was trained: cpu or cuda."),
    _DATA,
    _column("published_mrr", REAL, "The paper's MRR, for real Bengali data.", nullable=True),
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

TABLES = {
    table.name: table
    for table in (
        *(SOURCE, SYNSETS, SENSES, EDGES, REJECTED_ROWS, TRIPLES, FOLDS, VALIDATION),
        *(RANKS, METRICS, EVALUATION_SUMMARY, PREDICTED_TRIPLES),
    )
}
