"""Adding verdicts to the log of decisions: all of them, or none."""

import unicodedata
from collections.abc import Iterable, Mapping

import duckdb
import pyarrow as pa

from bengali_kg.base.errors import UserError
from bengali_kg.review.state import ReviewState
from bengali_kg.review.synsets import Wordnet
from bengali_kg.review.verdicts import NOTE_ONLY, Verdict
from bengali_kg.warehouse import history
from bengali_kg.warehouse.store import Store
from bengali_kg.warehouse.views import connect
from bengali_kg.wordnet.relations import forward_link, relation


def record(store: Store, reviewer: str, verdicts: Mapping[str, Verdict]) -> int:
    """Log those of `verdicts`, which are keyed by their place, that say something new. Returns how many."""
    with store.lock, connect(store) as connection:
        log = history.read_log(store, "decisions")
        reviewer = _known_as(reviewer, [entry["reviewer"] for entry in log])
        own = [Verdict._make(map(entry.get, Verdict._fields)) for entry in log if entry["reviewer"] == reviewer]
        new = _news(own, verdicts.values())
        shared = {
            "time": history.now(),
            "reviewer": reviewer,
            "language": store.current().one("source").facts["language"],
        }
        first = 1 + max((entry["id"] for entry in log), default=0)
        records = [
            {
                "id": number,
                **shared,
                **verdict._asdict(),
                "symmetric": relation(verdict.relation).inverse == verdict.relation,
            }
            for number, verdict in enumerate(new, start=first)
        ]
        if records:
            _suppose(connection, pa.Table.from_pylist(records))
            _refuse_cycles(connection, verdicts)
            history.append(store, "decisions", records)
    return len(records)


def repairs(wordnet: Wordnet) -> dict[str, Verdict]:
    """An acceptance of every missing inverse that nobody has decided."""
    edges = wordnet.connection.execute(
        "SELECT head_id, relation, tail_id FROM findings WHERE kind = 'missing_inverse'"
    ).fetchall()
    decided = ReviewState.seen_by(wordnet.connection).decided
    return {
        f"The repair of {head} {name} {tail}": Verdict.on(
            wordnet.entries[head], name, wordnet.entries[tail], "accept", note="A missing inverse."
        )
        for head, name, tail in sorted({forward_link(*edge) for edge in edges} - set(decided))
    }


def _news(earlier: list[Verdict], verdicts: Iterable[Verdict]) -> list[Verdict]:
    """Those of `verdicts` that differ from where the reviewer's `earlier` ones have left things."""
    latest = {verdict.link: verdict for verdict in earlier}
    held: dict[object, bool | None] = {}
    for verdict in earlier:
        held[verdict.link] = None
        held |= verdict.claims()
    new = {}
    for verdict in verdicts:
        if verdict.verdict == NOTE_ONLY:  # which adds to an earlier verdict, and is otherwise a doubt
            verdict = latest.get(verdict.link, verdict._replace(verdict="unsure"))._replace(note=verdict.note)
        if latest.get(verdict.link) != verdict or not verdict.claims().items() <= held.items():
            new[verdict.link] = verdict
    # A later record wins, and a doubt about a link must not undo its choice as a better target in the same sheet.
    return sorted(new.values(), key=lambda verdict: verdict.verdict != "unsure")


def _known_as(reviewer: str, known: list[str]) -> str:
    """One person is one reviewer, however they type their name."""
    if not (name := " ".join(unicodedata.normalize("NFC", reviewer).split())):
        raise UserError("--reviewer needs a name.")
    return next((other for other in known if other.casefold() == name.casefold()), name)


def _suppose(connection: duckdb.DuckDBPyConnection, records: pa.Table) -> None:
    """Make this connection's views show what would follow from `records`."""
    connection.register("records", records)
    connection.execute("""
        CREATE TABLE supposed AS FROM decision_log;
        INSERT INTO supposed BY NAME FROM records;
        CREATE OR REPLACE VIEW decision_log AS FROM supposed
    """)


def _refuse_cycles(connection: duckdb.DuckDBPyConnection, verdicts: Mapping[str, Verdict]) -> None:
    closing = ReviewState.seen_by(connection).closing_cycles(connection.table("edges").to_arrow_table())
    problems = [
        f"{place}: {row.relation} from {row.head_id} to {tail} would close a cycle through the synsets {closing[link]}."
        for place, row in verdicts.items()
        for tail in (row.tail_id, row.better_id)
        if tail is not None and (link := forward_link(row.head_id, row.relation, tail)) in closing
    ]
    if problems:
        raise UserError("\n".join(["Nothing was imported.", *problems]))
