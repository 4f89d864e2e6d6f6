"""The declared schema of the history, and of the views that follow from it."""

from dataclasses import replace

from bengali_kg.warehouse.schema import BOOLEAN, INTEGER, JSON, REAL, REALS, TEXT, TEXTS, TIME, Column, Table, table
from bengali_kg.warehouse.tables import (
    CHANGES,
    DATA,
    DEVICE,
    EDGE,
    EDGES,
    EVALUATION_SUMMARY,
    EXPERIMENT,
    MEASURES,
    SENSES,
    SPLIT,
    SUGGESTIONS,
    SYNSETS,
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
    Column("checksum", TEXT, "A hash of its files: this language's, the parallel ones' and the relations."),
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
_REVIEWERS = Column("reviewers", TEXTS, "Who asked for it.")
_KIND = Column("kind", TEXT, "The kind of edit, such as add_link, move_link or respell_word.")
_SYNSET_ID = Column("synset_id", INTEGER, "The synset that is changed or made; of a link, its head.")
_PARTICULARS = [
    Column("new_tail_id", INTEGER, "Where a link is moved to."),
    Column("word", TEXT, "The word that is added, removed or respelled."),
    Column("new_word", TEXT, "Its new spelling."),
    Column("words", TEXTS, "The words of a new or translated synset."),
    Column("pos", TEXT, "The new part of speech."),
    Column("gloss", TEXT, "The new gloss."),
]
_FLAG = Column("flag", TEXT, "gone, changed or contradicted, if the wordnet no longer fits it.")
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
_ORIGIN = [
    Column("adjudicates", BOOLEAN, "Whether it was given as an adjudicator's."),
    Column("key", TEXT, "Its key, the same in every warehouse."),
    Column("batch", TEXT, "The key of its import."),
    Column("sheet", TEXT, "The name of the file that it was imported from."),
]
_VERDICT_ID = Column("id", INTEGER, "The verdict's place in time. Merging a log can change it.")
DECISION_LOG = table(
    "decision_log",
    "Every verdict ever imported, revised and withdrawn ones included.",
    [_VERDICT_ID],
    *(*_VERDICT, *_POS, *_WORDS),
    Column("symmetric", BOOLEAN, "Whether the link's two ends can be swapped."),
    *(_KIND, _SYNSET_ID, *_PARTICULARS, *_ORIGIN),
    Column("withdrawn", BOOLEAN, "Whether it has been taken back."),
)
DECISIONS = table(
    "decisions",
    "Each reviewer's latest verdict on each edit.",
    [_VERDICT_ID],
    *(*_VERDICT, *_POS[:2], *_WORDS[:2]),
    Column("instead_of", INTEGER, "For a better target, the tail that was proposed."),
    Column("disputed", BOOLEAN, "Whether another reviewer's verdict is at odds with it."),
    _FLAG,
    Column("overruled", BOOLEAN, "Whether an adjudicator's verdict, or a later one of its reviewer, is."),
    *(_KIND, _SYNSET_ID, *_PARTICULARS, *_ORIGIN),
)
EDITS = table(
    "edits",
    "The changes to the wordnet that review has settled.",
    [_KIND],
    Column("description", TEXT, "The edit, in words."),
    Column("status", TEXT, "applied; adopted, if the release has it already; or flagged, and so left out."),
    *(_REVIEWERS, _TIME, _NOTE, _SYNSET_ID, *EDGE, *_PARTICULARS, _FLAG),
    Column("cause", TEXT, "Why it is flagged."),
)
ACCEPTED_LINKS = table(
    "accepted_links", "Accepted, undisputed links between unchanged synsets.", EDGE, _REVIEWERS, _TIME, _NOTE
)
EDITED_SYNSETS, EDITED_SENSES, EDITED_EDGES = (
    replace(stated, name=f"edited_{stated.name}", description=f"The {stated.name}, with the edits applied.")
    for stated in (SYNSETS, SENSES, EDGES)
)
LINKS = table(
    "links",
    "The edited edges and their inverses, with troponymy as hyponymy.",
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
