"""Edits in plain words."""

from collections.abc import Callable, Mapping, Sequence

from bengali_kg.editing.edits import Edit, Kind
from bengali_kg.wordnet.wording import reads

_SENTENCES = {
    Kind.ADD_LINK: "{synset} {reads} {tail}",
    Kind.REMOVE_LINK: "Remove the link: {synset} {reads} {tail}",
    Kind.MOVE_LINK: "{synset} {reads} {new_tail}, instead of {tail}",
    Kind.ADD_INVERSE: "State the link in both directions: {synset} {reads} {tail}",
    Kind.ADD_WORD: "Add the word {edit.word} to {synset}",
    Kind.REMOVE_WORD: "Remove the word {edit.word} from {synset}",
    Kind.RESPELL_WORD: "Write {edit.new_word} for {edit.word} in {synset}",
    Kind.ADD_SYNSET: "Add the {edit.pos} {words}{gloss}, which {reads} {tail}",
    Kind.TRANSLATE_SYNSET: "Translate the {edit.pos} {edit.synset_id} as {words}{gloss}",
    Kind.CHANGE_GLOSS: "Give {synset} the gloss “{edit.gloss}”",
    Kind.CHANGE_POS: "Change the part of speech of {synset} to {edit.pos}",
}


def sentence(edit: Edit, name_of: Callable[[int], str], translated: Mapping[str, str] | None = None) -> str:
    """`translated` has other words for the kinds of edit and for the relations."""
    translated = translated or {}
    names: dict[int | None, str] = {synset_id: name_of(synset_id) for synset_id in edit.synset_ids()}
    return translated.get(edit.kind, _SENTENCES[edit.kind]).format(
        edit=edit,
        synset=names.get(edit.synset_id),
        reads=translated.get(edit.relation) or reads(edit.relation),
        tail=names.get(edit.tail_id, "what?"),
        new_tail=names.get(edit.new_tail_id),
        words=", ".join(edit.words),
        gloss=f" (“{edit.gloss}”)" if edit.gloss else "",
    )


def short_name(words: Sequence[str]) -> str:
    return " / ".join(words[:3])
