"""What the workbench does for a reviewer: one call at a time, each on the log and the release as they now are."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from bengali_kg.base.errors import UserError
from bengali_kg.editing.opinions import reviewer_of
from bengali_kg.editing.settlement import Settlement
from bengali_kg.review.batch import ASSETS
from bengali_kg.review.cells import CellReader, Cells
from bengali_kg.review.news import Signature
from bengali_kg.review.recording import Review
from bengali_kg.review.sheets import Row
from bengali_kg.review.status import standing, status
from bengali_kg.review.synsets import Wordnet
from bengali_kg.review.verdicts import NOTHING_IMPORTED, read_verdicts
from bengali_kg.warehouse.api import Warehouse
from bengali_kg.warehouse.settled import settled_folder
from bengali_kg.warehouse.views import connect, holds_sample
from bengali_kg.workbench.cards import Cards, Json
from bengali_kg.workbench.live import Live
from bengali_kg.workbench.queues import Choice, Hands, Queues, label_of

RIVALS = 9  # one for each digit
PLACE = "This"  # in a message, where a sheet's row would be named


class Visitor(NamedTuple):
    name: str
    may_adjudicate: bool
    translated: Mapping[str, str]  # the sentences of their language

    @property
    def key(self) -> str:
        return " ".join(self.name.split()).casefold()


class Desk:
    def __init__(self, warehouse: Warehouse, verdicts_needed: int = 1) -> None:
        self.warehouse, self.verdicts_needed, self.hands = warehouse, verdicts_needed, Hands()
        self.changes = 0  # how often it has added to the log
        self._lock = threading.Lock()
        self._review: Review | None = None
        self._settled: Settlement | None = None

    @contextmanager
    def current(self) -> Iterator[Review]:
        with self._lock:
            review = self._review = self._review or Review(self.warehouse.store())
            with review.store.lock:
                if (settlement := review.settlement) is not self._settled:
                    self._load(review)
                    self._settled = settlement
                yield review

    def about(self, visitor: Visitor) -> Json:
        with self.current() as review:
            return {
                "reviewer": visitor.name,
                "may_adjudicate": visitor.may_adjudicate,
                "is_sample": holds_sample(review.store.current()),
                "relations": sorted(self.reader.relations),
            }

    def next(self, visitor: Visitor, choice: Choice, skip: bool = False, restart: bool = False) -> Json:
        with self.current():
            if choice.name in ASSETS and ASSETS[choice.name] not in self._assets:
                raise UserError("There are none yet. Make them with `bengali-kg propose`.")
            if restart:
                self.hands.skipped[visitor.key].clear()
            if skip and (held := self.hands.held.get(visitor.key)):
                self.hands.skipped[visitor.key].add(held[0])
            return self._next(visitor, choice) | {"labels": self._labels(choice)}

    def judge(self, visitor: Visitor, cells: Cells, choice: Choice | None, adjudicates: bool) -> Json:
        """The verdict is on disk when this returns. To give the same one again adds nothing."""
        with self.current() as review:
            signature = Signature(visitor.name, adjudicates and visitor.may_adjudicate, "workbench")
            try:
                said = read_verdicts(self.reader, [Row(PLACE, cells)])
                receipt = review.record(said, signature, revise=True)
            except UserError as error:
                cause = str(error).removeprefix(NOTHING_IMPORTED).strip().removeprefix(f"{PLACE}: ")
                raise UserError(cause[0].upper() + cause[1:]) from error
            edits = [edit for row in said for edit, _ in row.verdict.answers()]
            for edit in edits:
                self.live.note(edit)
            self.queues.heed(edits)
            self.changes += bool(receipt.new)
            if choice and choice.name == "disputed":
                self.hands.skipped[visitor.key].update(edit.topic() for edit in edits)
            saved = {"keys": receipt.keys, "synset_id": edits[0].synset_id if edits else None}
            return saved | (self._next(visitor, choice) if choice else {})

    def undo(self, visitor: Visitor, keys: list[str], choice: Choice | None) -> Json:
        with self.current() as review:
            verdicts = review.settlement.ledger.verdicts
            own = [verdicts[key] for key in keys if key in verdicts and reviewer_of(verdicts[key]) == visitor.key]
            if not own or len(own) != len(keys):
                raise UserError("You can take back only verdicts of your own.")
            self.changes += bool(review.withdraw(keys))
            self.queues.heed([edit for logged in own for edit, _ in logged.said.answers()], is_undone=True)
            topic = min(own, key=lambda logged: logged.time).said.edit.topic()
            self.hands.skipped[visitor.key].discard(topic)
            self.hands.give(visitor.key, topic)
            return self._next(visitor, choice) if choice else {}

    def search(self, visitor: Visitor, typed: str) -> Json:
        with self.current():
            return {"synsets": list(map(self._cards(visitor).brief, self.live.search(typed)))}

    def synset(self, visitor: Visitor, synset_id: int) -> Json:
        with self.current() as review:
            if synset_id not in self.live.wordnet.entries and synset_id not in self.live.wordnet.parallel:
                raise UserError(f"The wordnet has no synset {synset_id}.")
            cards = self._cards(visitor)
            return cards.with_links(synset_id) | {
                "proposals": list(map(cards.proposal, self.queues.about(synset_id))),
                "history": cards.history(review.settlement, synset_id),
            }

    def roots(self, visitor: Visitor) -> Json:
        """Where a walk through the hierarchy can start, those with the most children first."""
        with self.current():
            sql = """
                SELECT head_id FROM links WHERE relation = 'hyponymy'
                    AND head_id NOT IN (SELECT head_id FROM links WHERE relation = 'hypernymy')
                GROUP BY head_id ORDER BY count(*) DESC, head_id LIMIT 20
            """
            found = self.live.wordnet.connection.execute(sql).fetchall()
            return {"synsets": [self._cards(visitor).brief(synset_id) for (synset_id,) in found]}

    def places(self, visitor: Visitor, word: Mapping[str, object]) -> Json:
        """It takes seconds, during which others are served."""
        from bengali_kg.lexicons.asked import asked_of
        from bengali_kg.pipeline.placing import place

        with self.current() as review:
            settled_folder(review.store, review.settlement)
        found = place(review.store, asked_of([word])).to_pylist()
        with self.current():
            cards = self._cards(visitor)
            return {
                "places": [
                    row | {"synset": cards.brief(row["synset_id"]), "reads": cards.reads(row["relation"] or "")}
                    for row in found
                ]
            }

    def progress(self) -> Json:
        with self.current() as review:
            settled_folder(review.store, review.settlement)
            with connect(review.store) as connection:
                listings = status(Wordnet(connection), review)
            return {"standing": standing(review.settlement), "listings": [listing._asdict() for listing in listings]}

    def _load(self, review: Review) -> None:
        if review.store.decisions_log.exists():
            settled_folder(review.store, review.settlement)
        self.live = Live(review.settlement, connect(review.store, with_decided=True))
        self.queues = Queues(self.live.wordnet, review, self.hands, self.verdicts_needed)
        self.reader = CellReader(self.live.wordnet, review.settlement, review.language)
        self._assets = {artifact.name for artifact in review.store.current().artifacts}

    def _cards(self, visitor: Visitor) -> Cards:
        return Cards(self.live.wordnet, visitor.translated)

    def _next(self, visitor: Visitor, choice: Choice) -> Json:
        proposal, queues = self.queues.next(choice, visitor.key), self.queues
        rivals = queues.rivals(choice.name, proposal.edit)[:RIVALS] if proposal else []
        return {
            "item": proposal and self._cards(visitor).item(proposal, rivals),
            "left": len(queues.left(choice)),
            "total": len(queues.chosen(choice)),
        }

    def _labels(self, choice: Choice) -> list[str]:
        return sorted(set(map(label_of, self.queues.proposed(choice.name).values())) - {""})
