"""Keys under which a word meets its cognates in other Indian languages: Hindi ज़िला and Bengali জিলা, or समय and সময়.

Every word is first written in Bengali letters. Each key then forgets more than the one before it.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from bengali_kg.wordnet.spelling import CHANDRABINDU, HASANTA, NUKTA, Folding, Rule

# Unicode gives each script a block of 128 characters, from Devanagari's on.
_SCRIPTS = ("devanagari", "bengali", "gurmukhi", "gujarati", "oriya", "tamil", "telugu", "kannada", "malayalam")
_FIRST_BLOCK, _BLOCK = 0x900, 128

# The same word, as each language's custom writes it.
CLOSE = Folding(
    (
        Rule(f"[{NUKTA}\u093c\u0b3cॉ']", ""),
        Rule(f"(?:ঙ{HASANTA}([কখগঘ])|ঞ{HASANTA}([চছজঝ])|[ণন]{HASANTA}([টঠডঢতথদধস])|ম{HASANTA}([পফবভ]))", r"ং\1\2\3\4"),
    ),
    {"ৱ": "ব", "ऑ": "অ"},
)
# The same word as it is spoken: without the length of vowels, aspiration, or the vowel that Hindi drops.
LOOSE = Folding(
    (
        Rule("(..)(?:ানো|ানা)$", r"\1া"),
        Rule("ওয", "ব"),
        Rule(f"[{HASANTA}{CHANDRABINDU}ঃ]", ""),
        Rule("ৃ", "রি"),
    ),
    dict(zip("ীূঈঊৈৌণংঙঞশষখঘছঝঠঢথধফভ", "িুইউেোননননসসকগচজটডতদপব", strict=True)),
)
SKELETON = Folding((Rule("[অ-ঔা-ৌয]", ""),), {"ড": "র"})


def in_bengali_letters(words: Sequence[str]) -> list[str]:
    """A word in another kind of script, such as Urdu's or English, stays as it is."""
    by_script = defaultdict(list)
    for place, word in enumerate(words):
        block = (ord(max(word, default=" ")) - _FIRST_BLOCK) // _BLOCK
        if 0 <= block < len(_SCRIPTS) and _SCRIPTS[block] != "bengali":
            by_script[_SCRIPTS[block]].append(place)
    written = list(words)
    for script, places in by_script.items():
        from indic_transliteration.sanscript import transliterate

        lines = transliterate("\n".join(words[place] for place in places), script, "bengali")
        for place, line in zip(places, unicodedata.normalize("NFC", lines).split("\n"), strict=True):
            written[place] = line
    return written
