"""The declared schema of the history, and of the views that follow from it."""

from bengali_kg.warehouse.schema import BOOLEAN, INTEGER, JSON, REAL, REALS, TEXT, TEXTS, TIME, Column, Table, table
from bengali_kg.warehouse.tables import (
    CHANGES,
    DATA,
    DEVICE,
    EDGE,
    EVALUATION_SUMMARY,
    EXPERIMENT,
    MEASURES,
    SPLIT,
    SUGGESTIONS,
)

_RELEASE = Column("release", INTEGER, "The release's number in this warehouse, counted from 1.")
_TIME = Column("time", TIME, "When it was recorded, in UTC.")
_TRAINING_ID = Column("id", TEXT, "The training's id.")

RELEASES = table(
    "releases",
    "Every release that this warehouse has held. The last is the current one.",
    [_RELEASE],
    _TIME,
    Column("origin", TEXT, "The source that it came from."),
    Column("language", TEXT, "Its language."),
    DATA,
    Column("checksum", TEXT, "A hash of this language's files and the relations."),
    *(Column(name, INTEGER, f"How many {name} it has.") for name in ("synsets", "words", "edges")),
    Column("accepted_despite", TEXT, "What its checks found, if it was accepted on purpose."),
)
TRAININGS = table(
    "runs",
    "Every training ever made here, with the test metrics of its latest ranking.",
    [_TRAINING_ID],
    _TIME,
    _RELEASE,
    DATA,
    *EXPERIMENT,
    Column("fold", INTEGER, "The fold. A trial has none, and the ranker of the whole wordnet has 0."),
    Column("settings", JSON, "The whole recipe."),
    Column("seed", INTEGER, "The seed of training."),
    *SPLIT,
    DEVICE,
    Column("precision", TEXT, "fp32 or bf16."),
    Column("train_seconds", REAL, "The time that training took."),
    Column("losses", REALS, "The mean loss of each epoch."),
)
EVALUATIONS = table(
    "runs",
    TRAININGS.description,
    [_TRAINING_ID],
    *(Column(name, REAL, f"{meaning}, on the test set.") for name, meaning in MEASURES.items()),
)
REVISION = Column("revision", INTEGER, "How often the training was ranked before, with other results.")

_NOTE = Column("note", TEXT, "What the reviewer wrote.")
_VERDICT = [
    _TIME,
    Column("reviewer", TEXT, "Whose verdict it is."),
    Column("language", TEXT, "The language that was reviewed."),
    Column("verdict", TEXT, "accept, reject, unsure or root."),
    *EDGE,
    Column("better_id", INTEGER, "The synset that the reviewer gave in the place of the tail."),
    _NOTE,
]
_POS, _WORDS = (
    [Column(f"{end}_{part}", kind, f"The {end} synset's {name} at the time.") for end in ("head", "tail", "better")]
    for part, kind, name in [("pos", TEXT, "part of speech"), ("words", TEXTS, "words")]
)
_VERDICT_ID = Column("id", INTEGER, "The verdict's place in the log.")
DECISION_LOG = table(
    "decision_log",
    "Every verdict ever imported, revised ones included.",
    [_VERDICT_ID],
    *_VERDICT,
    *_POS,
    *_WORDS,
    Column("symmetric", BOOLEAN, "Whether the link's two ends can be swapped."),
)
DECISIONS = table(
    "decisions",
    "Each reviewer's latest verdict on each link.",
    [_VERDICT_ID],
    *_VERDICT,
    *_POS[:2],
    *_WORDS[:2],
    Column("instead_of", INTEGER, "For a better target, the tail that was proposed."),
    Column("disputed", BOOLEAN, "Whether one reviewer accepts the link and another objects."),
    Column("flag", TEXT, "changed or gone, if an update has since done that to one of its synsets."),
)
ACCEPTED_LINKS = table(
    "accepted_links",
    "The links that exports add: accepted, undisputed and not flagged.",
    EDGE,
    Column("reviewers", TEXTS, "Who accepted it."),
    _TIME,
    _NOTE,
)
LINKS = table(
    "links",
    "The edges, their inverses and the accepted links, with troponymy as hyponymy.",
    EDGE,
    Column("origin", TEXT, "stated, inverse (of a stated edge) or accepted (by reviewers)."),
)


def _by_release(name: str, description: str, kept: Table, *more_keys: str) -> Table:
    return Table(name, description, (_RELEASE, *kept.columns), (*kept.key, *more_keys))


CHANGE_HISTORY = _by_release("change_history", "What each release changed.", CHANGES)
METRIC_HISTORY = _by_release(
    "metric_history", "The evaluation_summary of each release.", EVALUATION_SUMMARY, *(column.name for column in SPLIT)
)
SUGGESTION_HISTORY = _by_release("suggestion_history", "Every suggestion that was made for each release.", SUGGESTIONS)
SNAPSHOTS = (CHANGE_HISTORY, METRIC_HISTORY, SUGGESTION_HISTORY)
