import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bengali_kg.wordnet.inflection import Lemma, possible_lemmas
from bengali_kg.wordnet.lookup import MACROS, SPELLING_KEY
from bengali_kg.wordnet.spelling import lookup_key, spelling_key, standard_spelling, usual_spellings

SQL = duckdb.connect().execute(MACROS)
ANY_WORD = st.text('অআকতযরবডঙগমৎৰািীুেোৗঁংঃ়্\u200d\u200c _-():;।."’১2aAअाे:', max_size=8)


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("উৎসব", "উত্সব"),
        ("উত্\u200dসব", "উত্সব"),
        ("বা\u09dcি", "বাড\u09bcি"),
        ("গাড\u09bf\u09bc", "গাড\u09bcি"),
        ("ক\u09c7\u200c\u09beল", "কোল"),
        ("ক\u09be\u09c7ল", "কোল"),
        ("ন\u09d7\u09c7কা", "নৌকা"),
        ("\u0985\u09beকাশ", "আকাশ"),
        ("হ\u0981\u09beস", "হাঁস"),
        ("ব\u09be\u09cd\u09afথা", "ব্যাথা"),
        ("প\u09f0ীক্ষা", "পরীক্ষা"),
        ("নি:শ্বাস", "নিঃশ্বাস"),
        ("বস্তুত:", "বস্তুতঃ"),
        ("মা\u09beছ", "মাছ"),
        ("“মাছ।”", "মাছ"),
        (" রুই মাছ ", "রুই_মাছ"),
        ("রুই–মাছ", "রুইমাছ"),
        ("মজুর", "(মহিলা)মজুর"),
        ("গ্রামবাসী", "গ্রামবাসী_(মহিলা)"),
        ("ফাগুয়ানা", "(ফাগুয়ানা)"),
        ("খোলা", "খোলা;২"),
        ("খোলা²", "খোলা;২"),
        ("জগত", "জগত্"),
        ("জগৎ", "জগত্"),
        ("ভিটামিন ডি ২", "ভিটামিন_ডি_2"),
        ("দু’শো", "দু'শো"),
        ("\u0905\u093eम", "आम"),
        ("दु:ख", "दुःख"),
        ("New York", "new_york"),
    ],
)
def test_what_looks_the_same_has_one_key(typed, stored):
    assert lookup_key(typed) == lookup_key(stored) != ""


@pytest.mark.parametrize(
    ("one", "other"), [("কাল", "কোল"), ("উতসব", "উত্সব"), ("ভিটামিন_বি1", "ভিটামিন_বি2"), ("।", "?"), ("মা", "মামা")]
)
def test_other_words_have_other_keys(one, other):
    assert spelling_key(lookup_key(one)) != spelling_key(lookup_key(other))


@pytest.mark.parametrize(
    ("one", "other"),
    [("পাখি", "পাখী"), ("জিব", "জীব"), ("সংগীত", "সঙ্গীত"), ("ধরন", "ধরণ"), ("ধর্ম", "ধর্ম্ম"), ("ভাল", "ভালো")],
)
def test_another_spelling_sounds_alike_and_is_not_merged(one, other):
    assert lookup_key(one) != lookup_key(other)
    assert spelling_key(lookup_key(one)) == spelling_key(lookup_key(other))


@settings(max_examples=300)
@given(ANY_WORD)
def test_sql_and_python_give_the_same_keys(word):
    sql = f"SELECT key, {SPELLING_KEY} FROM (SELECT lookup_key(?) AS key)"
    assert SQL.execute(sql, [word]).fetchall() == [(lookup_key(word), spelling_key(lookup_key(word)))]


@pytest.mark.parametrize(
    ("stored", "standard"),
    [("চিকিত্সা", "চিকিৎসা"), ("আত্মা", "আত্মা"), ("যন্ত্রবিদ্", "যন্ত্রবিদ"), ("ভিটামিন_বি6", "ভিটামিন_বি৬"), ("B12", "B12")],
)
def test_the_standard_spelling_is_one_of_those_that_find_the_word(stored, standard):
    assert standard_spelling(stored) == standard
    assert {lookup_key(spelling) for spelling in usual_spellings(stored)} <= {lookup_key(stored)}


@pytest.mark.parametrize(
    ("pos", "lemma", "forms"),
    [
        ("noun", "গরু", "গরুটি গরুর গরুগুলোকে গরুরাও"),
        ("noun", "ঘর", "ঘরে ঘরের ঘরটাতেই"),
        ("noun", "মা", "মায়ের মাকে"),
        ("verb", "লেখা", "লেখে লিখছি লিখেছিলাম লিখবেন"),
        ("verb", "খাওয়া", "খাই খাচ্ছে খেয়েছে খেলাম"),
        ("verb", "দেখানো", "দেখায় দেখাচ্ছিল দেখিয়েছেন"),
        ("verb", "যাওয়া", "গিয়েছিল গেলেন"),
    ],
)
def test_an_inflected_form_leads_to_its_lemma(pos, lemma, forms):
    assert [form for form in forms.split() if Lemma(lookup_key(lemma), pos) not in possible_lemmas(form)] == []


def test_an_ending_must_suit_the_sound_before_it():
    assert Lemma("খব", "noun") not in possible_lemmas("খবর")
