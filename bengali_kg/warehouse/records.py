"""The declared schema of the history, and of the views that follow from it."""

from bengali_kg.warehouse.schema import BOOLEAN, INTEGER, JSON, REAL, REALS, TEXT, TEXTS, TIME, Table, column, table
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

_RELEASE = column("release", INTEGER, "The release's number in this warehouse, counted from 1.")
_TIME = column("time", TIME, "When it was recorded, in UTC.")
_TRAINING_ID = column("id", TEXT, "The training's id.")

RELEASES = table(
    "releases",
    "Every release that this warehouse has held. The last is the current one.",
    [_RELEASE],
    _TIME,
    column("origin", TEXT, "The source that it came from."),
    column("language", TEXT, "Its language."),
    DATA,
    column("checksum", TEXT, "A hash of this language's files and the relations."),
    *(column(name, INTEGER, f"How many {name} it has.") for name in ("synsets", "words", "edges")),
    column("accepted_despite", TEXT, "What its checks found, if it was accepted on purpose."),
)
TRAININGS = table(
    "runs",
    "Every training ever made here, with its test metrics once it was ranked.",
    [_TRAINING_ID],
    _TIME,
    _RELEASE,
    DATA,
    *EXPERIMENT,
    column("fold", INTEGER, "The fold. A trial has none, and the ranker of the whole wordnet has 0."),
    column("settings", JSON, "The whole recipe."),
    column("seed", INTEGER, "The seed of training."),
    *SPLIT,
    DEVICE,
    column("precision", TEXT, "fp32 or bf16."),
    column("train_seconds", REAL, "The time that training took."),
    column("losses", REALS, "The mean loss of each epoch."),
)
EVALUATIONS = table(
    "runs",
    TRAININGS.description,
    [_TRAINING_ID],
    *(column(name, REAL, f"{meaning}, on the test set.") for name, meaning in MEASURES.items()),
)

_NOTE = column("note", TEXT, "What the reviewer wrote.")
_VERDICT = [
    _TIME,
    column("reviewer", TEXT, "Whose verdict it is."),
    column("language", TEXT, "The language that was reviewed."),
    column("verdict", TEXT, "accept, reject, unsure or root."),
    *EDGE,
    column("better_id", INTEGER, "The synset that the reviewer gave in the place of the tail."),
    _NOTE,
]
_POS, _WORDS = (
    [column(f"{end}_{part}", kind, f"The {end} synset's {name} at the time.") for end in ("head", "tail", "better")]
    for part, kind, name in [("pos", TEXT, "part of speech"), ("words", TEXTS, "words")]
)
_VERDICT_ID = column("id", INTEGER, "The verdict's place in the log.")
DECISION_LOG = table(
    "decision_log",
    "Every verdict ever imported, revised ones included. A link is logged in its forward direction.",
    [_VERDICT_ID],
    *_VERDICT,
    *_POS,
    *_WORDS,
    column("symmetric", BOOLEAN, "Whether the link's two ends can be swapped."),
)
DECISIONS = table(
    "decisions",
    "Each reviewer's latest verdict on each link.",
    [_VERDICT_ID],
    *_VERDICT,
    *_POS[:2],
    *_WORDS[:2],
    column("instead_of", INTEGER, "For a better target, the tail that was proposed."),
    column("disputed", BOOLEAN, "Whether one reviewer accepts the link and another objects."),
    column("flag", TEXT, "changed or gone, if an update has since done that to one of its synsets."),
)
ACCEPTED_LINKS = table(
    "accepted_links",
    "The links that exports add: accepted, undisputed and not flagged.",
    EDGE,
    column("reviewers", TEXTS, "Who accepted it."),
    _TIME,
    _NOTE,
)
LINKS = table(
    "links",
    "The edges, their inverses and the accepted links, with troponymy as hyponymy.",
    EDGE,
    column("origin", TEXT, "stated, inverse (of a stated edge) or accepted (by reviewers)."),
)


def _by_release(name: str, description: str, kept: Table, *more_keys: str) -> Table:
    return Table(name, description, kept.schema.insert(0, _RELEASE), (*kept.key, *more_keys))


CHANGE_HISTORY = _by_release("change_history", "What each release changed.", CHANGES)
METRIC_HISTORY = _by_release(
    "metric_history", "The evaluation_summary of each release.", EVALUATION_SUMMARY, *(field.name for field in SPLIT)
)
SUGGESTION_HISTORY = _by_release("suggestion_history", "Every suggestion that was made for each release.", SUGGESTIONS)
SNAPSHOTS = (CHANGE_HISTORY, METRIC_HISTORY, SUGGESTION_HISTORY)
