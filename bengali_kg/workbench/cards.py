"""Synsets, proposals and verdicts, as the page shows them."""

from collections.abc import Mapping
from typing import Any

from bengali_kg.editing.edits import Edit, Kind
from bengali_kg.editing.sentences import sentence, short_name
from bengali_kg.editing.settlement import Settlement
from bengali_kg.review.batch import edit_row
from bengali_kg.review.proposals import Proposal
from bengali_kg.review.synsets import Entry, Wordnet
from bengali_kg.wordnet.relations import HYPERNYMY, HYPONYMY
from bengali_kg.wordnet.wording import reads

KIN = 6  # siblings, and children, that are named beside a proposal
TAILS = 500  # of one relation, on a synset's own page
_CELLS = (
    "edit",
    "head_id",
    "head_words",
    "relation",
    "tail_id",
    "tail_words",
    "new_tail_id",
    "word",
    "new_word",
    "pos",
    "gloss",
)
_WITH_A_TARGET = (Kind.ADD_WORD, Kind.ADD_LINK, Kind.MOVE_LINK, Kind.REMOVE_LINK)

type Json = dict[str, Any]


class Cards:
    def __init__(self, wordnet: Wordnet, translated: Mapping[str, str]) -> None:
        self.wordnet, self.translated = wordnet, translated

    def brief(self, synset_id: int) -> Json:
        """Also of one that only a parallel language has."""
        parallel = self.wordnet.parallel.get(synset_id, {})
        ours = self.wordnet.entries.get(synset_id)
        entries = self._entries(synset_id)
        return {
            "id": synset_id,
            "pos": entries[0].pos if entries else "",
            "words": ours.words if ours else [],
            "gloss": next((entry.gloss for entry in entries if entry.gloss), None),
            "parallel": {language: entry.words for language, entry in parallel.items()},
            "path": [self._named(entry.synset_id) for entry in self.wordnet.chain(synset_id)],
        }

    def with_kin(self, synset_id: int) -> Json:
        tails = self.wordnet.tails
        siblings = [own for up in tails(synset_id, HYPERNYMY)[:1] for own in tails(up, HYPONYMY) if own != synset_id]
        return self.brief(synset_id) | {
            "siblings": self._some(siblings, KIN),
            "children": self._some(tails(synset_id, HYPONYMY), KIN),
        }

    def with_links(self, synset_id: int) -> Json:
        links = [
            {"relation": name, "reads": self.reads(name), **self._some(tails, TAILS)}
            for name, tails in self.wordnet.links(synset_id).items()
        ]
        return self.with_kin(synset_id) | {"links": links}

    def proposal(self, proposal: Proposal) -> Json:
        """Its `cells` are a sheet's row. They come back with the verdict, so that no rebuild can part the two."""
        row, edit = edit_row(self.wordnet, proposal), proposal.edit
        names = (*_CELLS, "proposal") if edit.kind == Kind.TRANSLATE_SYNSET else _CELLS  # unlike one that is typed
        return {
            "sentence": self.sentence(edit),
            "cells": {name: str(row[name]) for name in names if row[name] is not None},
            **{name: getattr(proposal, name) for name in ("evidence", "confidence", "frequency", "label")},
        }

    def item(self, proposal: Proposal, rivals: list[Proposal]) -> Json:
        edit = proposal.edit
        ends = dict.fromkeys(own for own in (edit.synset_id, edit.new_tail_id, edit.tail_id) if own is not None)
        return self.proposal(proposal) | {
            "synsets": list(map(self.with_kin, ends)),
            "rivals": [self._rival(rival) for rival in rivals if edit.kind in _WITH_A_TARGET],
            "is_whole": edit.kind != Kind.ADD_LINK or edit.tail_id is not None,
            "takes_a_target": edit.kind in _WITH_A_TARGET,
            "may_be_a_root": (edit.kind, edit.relation) == (Kind.ADD_LINK, HYPERNYMY),
        }

    def history(self, settlement: Settlement, synset_id: int) -> list[Json]:
        """The newest first."""
        ledger = settlement.ledger
        return [
            {
                "sentence": self.sentence(edit),
                "verdict": answer,
                "reviewer": logged.reviewer,
                "time": logged.time.isoformat(),
                "note": " ".join(ledger.notes(logged)),
                "withdrawn": not ledger.counts(logged),
                "key": logged.key,
            }
            for logged in reversed(ledger.verdicts.values())
            for edit, answer in logged.said.answers()
            if synset_id in (edit.synset_id, edit.tail_id, edit.new_tail_id)
        ]

    def sentence(self, edit: Edit) -> str:
        def name_of(synset_id: int) -> str:
            entries = self._entries(synset_id)
            return short_name(entries[0].words) if entries else str(synset_id)

        return sentence(edit, name_of, self.translated)

    def reads(self, relation: str) -> str:
        return self.translated.get(relation) or reads(relation)

    def _rival(self, rival: Proposal) -> Json:
        target = rival.edit.new_tail_id or rival.edit.tail_id or rival.edit.synset_id
        return {"synset": self.brief(target), "confidence": rival.confidence}

    def _entries(self, synset_id: int) -> list[Entry]:
        """Ours first."""
        ours = self.wordnet.entries.get(synset_id)
        return [*filter(None, [ours]), *self.wordnet.parallel.get(synset_id, {}).values()]

    def _named(self, synset_id: int) -> Json:
        return {"id": synset_id, "name": self.wordnet.entries[synset_id].words[0]}

    def _some(self, synset_ids: list[int], most: int) -> Json:
        return {"some": list(map(self._named, synset_ids[:most])), "more": max(0, len(synset_ids) - most)}
