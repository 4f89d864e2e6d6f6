import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bengali_kg.wordnet.lines import Synset, UnreadableLine, parse_links, parse_synset


@pytest.mark.parametrize(
    ("column", "gloss", "examples"),
    [
        ("-", None, []),
        ("null", None, []),
        ("বাসস্থান", "বাসস্থান", []),
        ('বাসস্থান:"এক  /  দুই"', "বাসস্থান", ["এক", "দুই"]),
        ('বাসস্থান:"এক / দুই/তিন"', "বাসস্থান", ["এক", "দুই", "তিন"]),
        ("বাসস্থান:এক/ দুই", "বাসস্থান", ["এক", "দুই"]),
        ('বাসস্থান:""এক"', "বাসস্থান", ["এক"]),
        ('বাসস্থান:""', "বাসস্থান", []),
        ('দু:খের ভাব:"এক: দুই"', "দু:খের ভাব", ["এক: দুই"]),
        ("মনের দু:খ", "মনের দু:খ", []),
        ("মনের দু:খ/কষ্ট যা ঘরে থাকে", "মনের দু:খ/কষ্ট যা ঘরে থাকে", []),
        ("রজ:স্রাব হওয়ার সময়", "রজ:স্রাব হওয়ার সময়", []),
        ("বাসস্থান:এই ঘরে দু:খ নেই", "বাসস্থান", ["এই ঘরে দু:খ নেই"]),
        ("বাসস্থান:", "বাসস্থান", []),
        ("care for hair: washing it", "care for hair: washing it", []),
        ('odds of 3:1:"this and/or that"', "odds of 3:1", ["this and/or that"]),
        ('"a home:""one  /  two"""', "a home", ["one", "two"]),
    ],
)
def test_gloss_and_examples(column, gloss, examples):
    assert parse_synset(f"7\tঘর\t{column}\tnoun") == Synset(7, "noun", ["ঘর"], gloss, examples)


@pytest.mark.parametrize(
    "line",
    [
        "7\t ঘর , বসত ঘর \tবাসস্থান\tnoun",
        "7\tঘর,,বসত_ঘর,ঘর,\tবাসস্থান\tnoun",
        "7\tঘর,বসত_ঘর।\tবাসস্থান\tnoun",
        "7\t\tঘর,বসত_ঘর\t\tবাসস্থান\tnoun\t",
        "7\tঘর,বসত_ঘর\tবাসস্থান\tNOUN",
        '7\tঘর,বসত_ঘর\tবাসস্থান\tnoun:""\tadjective',
        '7\t"ঘর,বসত_ঘর"\tবাসস্থান\tnoun',
    ],
)
def test_quirks_give_the_clean_synset(line):
    assert parse_synset(line) == Synset(7, "noun", ["ঘর", "বসত_ঘর"], "বাসস্থান", [])


def test_words_are_nfc_and_keep_their_joiners():
    assert parse_synset("1\tবা\u09dcি,বাড\u09bcি,র\u200d্যাব\t-\tnoun").words == ["বাড\u09bcি", "র\u200d্যাব"]


def test_null_and_nan_can_be_words():
    assert parse_synset("1\tnull,void\tnot binding\tadjective").words == ["null", "void"]
    assert parse_synset("2\tnan\ta grandmother\tnoun").words == ["nan"]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("7;ঘর;বাসস্থান;noun", "tabs"),
        ("id\twords\tgloss\tpos", "whole number"),
        ("9" * 19 + "\tঘর\t-\tnoun", "whole number"),
        ("7\tnull\tnull\tnoun", "null"),
        ("7\t\tবাসস্থান\tnoun", "no words"),
        ("7\t,\tবাসস্থান\tnoun", "no words"),
        ("7\tঘর\tবাসস্থান", "last column"),
        ('7\t""\t""', "tabs"),
    ],
)
def test_unreadable_synsets_name_the_cause(line, reason):
    with pytest.raises(UnreadableLine, match=reason):
        parse_synset(line)


@pytest.mark.parametrize("line", ["1\t2,3", "1\t2, 3,", '1\t"2,3"', "1;2,3", "1 2 3"])
def test_links(line):
    assert parse_links(line) == (1, [2, 3])


@pytest.mark.parametrize("line", ["1", "1\t2,x", "head\ttails", "1\t-2"])
def test_unreadable_links(line):
    with pytest.raises(UnreadableLine):
        parse_links(line)


WORD = st.text("কখগড়ত্াি\u200dab-'", min_size=1, max_size=6).map(lambda word: unicodedata.normalize("NFC", word))
PHRASE = st.lists(WORD, min_size=2, max_size=3).map(" ".join)


@given(st.integers(0, 10**9), st.lists(WORD, min_size=1, unique=True), PHRASE, st.lists(PHRASE), st.data())
def test_a_synset_is_read_back_however_it_was_written(synset_id, words, gloss, examples, data):
    pad, tab, pos, slash, form = (
        data.draw(st.sampled_from(ways))
        for ways in (["", " "], ["\t", "\t\t"], ["verb", "VERB", 'verb:""\tnoun'], ["  /  ", " / "], ["NFC", "NFD"])
    )
    line = tab.join(
        [str(synset_id), f"{pad},{pad}".join([*words, "", words[0]]), f'{gloss}:"{slash.join(examples)}"', pos]
    )
    assert parse_synset(unicodedata.normalize(form, line)) == Synset(synset_id, "verb", words, gloss, examples)


@given(st.lists(st.sampled_from(["7", "ঘর", "null", "noun", 'verb:""', *'\t\t\t,:"/ ।'])).map("".join))
def test_any_line_is_a_sound_synset_or_is_refused(line):
    try:
        synset = parse_synset(f"7\t{line}\tnoun")
    except UnreadableLine:
        return
    assert synset.words
    assert all(word and word == word.strip() for word in synset.words)
