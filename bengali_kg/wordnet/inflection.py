"""The lemmas that a Bengali word could be a form of. Only a wordnet can tell which of them exist."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bengali_kg.wordnet.spelling import lookup_key


def _endings(listed: str) -> frozenset[str]:
    return frozenset(map(lookup_key, listed.split()))


# A noun takes a number or a classifier, then a case, then an emphasis.
NUMBERS = _endings("টা টি টুকু খানা খানি গুলো গুলি গুলা গণ সমূহ")
CASES_AFTER_VOWEL = _endings("কে দের দেরকে এর র রা তে য় য়ে য়ের য়েরা")
CASES_AFTER_CONSONANT = _endings("কে দের দেরকে এর রা ের েরা ে েতে")
EMPHASES = _endings("ই ও")

_PRESENT, _PAST = _endings("ি ো ে েন িস"), _endings("াম ি ে ো েন")
_ASPECT = ["ছ", *(f"ছ{person}" for person in _PRESENT), "ছিল", *(f"ছিল{person}" for person in _PAST)]
_TENSES = _endings("ল লাম লি লে লো লেন ত তাম তিস তে তো তেন ব বি বে বো বেন বার")
# The endings that follow a verb's root, by the ending of its lemma: করা, খাওয়া and দেখানো.
_AFTER_VOWEL = [*_endings("ই ও য় ন ক য়ে"), *_TENSES, *(lookup_key(glide + e) for glide in ("চ্", "য়ে") for e in _ASPECT)]
VERB_ENDINGS = {
    "া": frozenset([*_PRESENT, "ুন", "ুক", *_TENSES, *_ASPECT, *(f"ে{ending}" for ending in _ASPECT)]),
    lookup_key("ওয়া"): frozenset(_AFTER_VOWEL),
    "ানো": frozenset([*(f"া{e}" for e in _AFTER_VOWEL), *(lookup_key(f"িয়ে{ending}") for ending in ["", *_ASPECT])]),
}
IRREGULAR_ROOTS = {"গি": "যা", "গে": "যা", "এ": "আস", "এস": "আস"}
# Many endings raise the root's vowel: লেখা gives লিখছি, and খাওয়া gives খেয়ে.
LOWER_VOWELS = {"ি": "ে", "ু": "ো", "ে": "া", "উ": "ও"}

_ENDS_IN_VOWEL = re.compile(".*[অ-ঔা-ৌ]ঁ?")
_LAST_VOWEL = re.compile(f"[{''.join(LOWER_VOWELS)}](?=[^অ-ঔা-ৌ]*$)")


class Lemma(NamedTuple):
    key: str
    pos: str


def possible_lemmas(word: str) -> list[Lemma]:
    """The likelier come first.

    >>> Lemma("ছেলে", "noun") in possible_lemmas("ছেলেদেরও")
    True
    """
    return lemmas_of_key(lookup_key(word))


def lemmas_of_key(key: str) -> list[Lemma]:
    forms = [key, *_without(key, EMPHASES)]
    nouns = [Lemma(stem, "noun") for form in forms for stem in _noun_stems(form) if stem != key and len(stem) > 1]
    verbs = [Lemma(lemma, "verb") for form in forms for lemma in _verb_lemmas(form)]
    return sorted(dict.fromkeys(nouns + verbs), key=lambda lemma: -len(lemma.key))


def _noun_stems(form: str) -> Iterator[str]:
    after_vowel = [stem for stem in _without(form, CASES_AFTER_VOWEL) if _ENDS_IN_VOWEL.fullmatch(stem)]
    after_consonant = [stem for stem in _without(form, CASES_AFTER_CONSONANT) if not _ENDS_IN_VOWEL.fullmatch(stem)]
    for stem in [form, *after_vowel, *after_consonant]:
        yield from [stem, *_without(stem, NUMBERS)]


def _verb_lemmas(form: str) -> Iterator[str]:
    for lemma_ending, endings in VERB_ENDINGS.items():
        for root in _without(form, endings):
            lowered = _LAST_VOWEL.sub(lambda vowel: LOWER_VOWELS[vowel[0]], root)
            yield from (stem + lemma_ending for stem in (root, lowered, IRREGULAR_ROOTS.get(root, root)))


def _without(form: str, endings: frozenset[str]) -> list[str]:
    return [form[:length] for length in range(1, len(form)) if form[length:] in endings]
