"""What the relations mean. One that is not listed here still works, with no inverse and no rules."""

from itertools import product
from typing import NamedTuple

from bengali_kg.wordnet.release import PARTS_OF_SPEECH

HYPERNYMY, HYPONYMY, TROPONYMY = "hypernymy", "hyponymy", "troponymy"
USUAL = 0.02  # the share of a relation's links that makes a pair of parts of speech more than a slip
Pairs = tuple[tuple[str, str], ...]

ANY_PAIR: Pairs = tuple(product(PARTS_OF_SPEECH, PARTS_OF_SPEECH))
_SAME: Pairs = tuple((pos, pos) for pos in PARTS_OF_SPEECH)
_NOUNS, _VERBS, _NOUN_VERB = (("noun", "noun"),), (("verb", "verb"),), (("noun", "verb"),)


class Relation(NamedTuple):
    parts_of_speech: Pairs = ANY_PAIR
    inverse: str | None = None
    transitive: bool = False  # so it must have no cycle
    forward: bool = True  # of a relation and its inverse, the one in which links are proposed and decided
    gwa: str = "other"  # the Global WordNet Association's name


def _parts_and_wholes(part: str, whole: str, gwa: str | None) -> dict[str, Relation]:
    names = (f"mero{gwa}", f"holo{gwa}") if gwa else ("other", "other")
    return {
        part: Relation(_NOUNS, whole, transitive=True, forward=False, gwa=names[0]),
        whole: Relation(_NOUNS, part, transitive=True, gwa=names[1]),
    }


_RELATIONS = {
    HYPERNYMY: Relation(_NOUNS + _VERBS, HYPONYMY, transitive=True, gwa="hypernym"),
    HYPONYMY: Relation(_NOUNS + _VERBS, HYPERNYMY, transitive=True, forward=False, gwa="hyponym"),
    TROPONYMY: Relation(_VERBS, HYPERNYMY, transitive=True, forward=False, gwa="hyponym"),
    "entailment": Relation(_VERBS, transitive=True, gwa="entails"),
    "causative": Relation(_VERBS, transitive=True, gwa="is_caused_by"),
    "similar": Relation(_SAME, "similar", gwa="similar"),
    "also_see": Relation(inverse="also_see", gwa="also"),
    "attributes": Relation((("noun", "adjective"),), "attributes", gwa="attribute"),
    "modifies_noun": Relation((("adjective", "noun"),)),
    "modifies_verb": Relation((("adverb", "verb"),)),
    "ability_verb": Relation(_NOUN_VERB),
    "capability_verb": Relation(_NOUN_VERB),
    "function_verb": Relation(_NOUN_VERB),
    "related_verb": Relation(_NOUN_VERB),
    "compounding": Relation(),
    "conjunction": Relation(),
    **_parts_and_wholes("meronymy", "holonymy", "nym"),
}
for _suffix, _gwa in [
    ("component_object", "_part"),
    ("member_collection", "_member"),
    ("stuff_object", "_substance"),
    ("portion_mass", "_portion"),
    ("place_area", "_location"),
    ("position_area", None),
    ("feature_activity", None),
    ("phase_state", None),
    ("resource_process", None),
]:
    _RELATIONS |= _parts_and_wholes(f"mero_{_suffix}", f"holo_{_suffix}", _gwa)
for _name, _inverse in [
    ("domain_topic", "has_domain_topic"),
    ("domain_region", "has_domain_region"),
    ("exemplifies", "is_exemplified_by"),
]:
    _RELATIONS[_name] = Relation(inverse=_inverse, gwa=_name)
    _RELATIONS[_inverse] = Relation(inverse=_name, forward=False, gwa=_inverse)


def relation(name: str) -> Relation:
    return _RELATIONS.get(name) or Relation()


def inverses() -> dict[str, str]:
    return {name: meaning.inverse for name, meaning in _RELATIONS.items() if meaning.inverse}


def by_gwa_name() -> dict[str, str]:
    return {meaning.gwa: name for name, meaning in reversed(_RELATIONS.items()) if meaning.gwa != "other"}


def may_link(name: str, head_pos: str, tail_pos: str) -> bool:
    pairs, symmetric = relation(name).parts_of_speech, relation(name).inverse == name
    return (head_pos, tail_pos) in pairs or (symmetric and (tail_pos, head_pos) in pairs)


def link_name(name: str) -> str:
    """Troponymy is the hyponymy of verbs, and is treated as such."""
    return HYPONYMY if name == TROPONYMY else name


def forward_link(head: int, name: str, tail: int) -> tuple[int, str, int]:
    """The one way of writing a link, whichever of its directions is given."""
    meaning = relation(name)
    if meaning.inverse and (not meaning.forward or (meaning.inverse == name and head > tail)):
        return tail, meaning.inverse, head
    return head, name, tail
