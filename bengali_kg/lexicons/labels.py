"""What dictionaries call the parts of speech."""

import re
import unicodedata

OTHER = "other"  # a pronoun, a particle or an affix, which no wordnet lists
_LABELS = {
    "noun": "noun n বি বিশেষ্য संज्ञा",
    "verb": "verb v vt vi ক্রি ক্রিয়া অক্রি অক্রিয়া সক্রি क्रिया",
    "adjective": "adjective adj a বিণ বিন বিশেষণ বিণবিণ विशेषण",
    "adverb": "adverb adv ক্রিবিণ ক্রিবিন ক্রিবি ক্রিয়াবিশেষণ অব্য্যয়ক্রিবিন क्रियाविशेषण",
    OTHER: "pronoun pron conj prep interj অব্য অব্য্য অব্যয় সর্ব সর্বনাম উপ উপসর্গ প্রত্যয় অনুসর্গ",
}
_MEANINGS = {unicodedata.normalize("NFC", label): pos for pos, labels in _LABELS.items() for label in labels.split()}


def part_of_speech(label: str) -> str | None:
    """None for a label that is unknown, or that stands for two.

    >>> part_of_speech("ক্রি.-বিণ."), part_of_speech("(Noun)"), part_of_speech("বিবিণ")
    ('adverb', 'noun', None)
    """
    return _MEANINGS.get(re.sub(r"[\s.()\[\]_-]", "", unicodedata.normalize("NFC", label).lower()))
