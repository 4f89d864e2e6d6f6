"""Several words may be proposed for one untranslated synset. The first that is accepted makes it, and the rest join."""

from dataclasses import replace

from bengali_kg.editing.edits import Edit, Kind
from bengali_kg.editing.settlement import Settlement
from bengali_kg.editing.verdicts import Seen, Verdict


class Translations:
    """For the rows of one sheet, in their order."""

    def __init__(self, settlement: Settlement) -> None:
        self.settlement = settlement
        self._made: dict[int, Seen] = {}

    def as_meant(self, verdict: Verdict) -> Verdict:
        """That on a proposed word. As a second translation, it would replace the first or dispute it."""
        edit = verdict.edit
        if edit.kind != Kind.TRANSLATE_SYNSET or len(edit.words) != 1:
            return verdict
        joining, synset = Edit(Kind.ADD_WORD, edit.synset_id, word=edit.words[0]), self._synset(edit.synset_id)
        is_another = verdict.verdict == "accept" and "accept" not in self._answers(edit)
        if synset and (self._answers(joining) or (is_another and joining.word not in synset.words)):
            return replace(verdict, edit=joining, seen=(synset,))
        if verdict.verdict == "accept":
            self._made.setdefault(edit.synset_id, Seen(edit.synset_id, edit.pos, edit.words))
        return verdict

    def _synset(self, synset_id: int) -> Seen | None:
        known = self.settlement.wordnet.synsets.get(synset_id)
        return Seen(synset_id, known.pos, tuple(known.words)) if known else self._made.get(synset_id)

    def _answers(self, edit: Edit) -> set[str]:
        ledger = self.settlement.ledger
        given = filter(ledger.counts, ledger.about(edit.topic()))
        return {logged.said.verdict for logged in given if logged.said.edit == edit}
