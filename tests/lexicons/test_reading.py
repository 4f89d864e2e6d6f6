import pytest
from openpyxl import Workbook

from bengali_kg.base.errors import UserError
from bengali_kg.lexicons import rows as row_reading
from bengali_kg.lexicons.asked import asked_of, read_asked
from bengali_kg.lexicons.frequencies import word_frequencies
from bengali_kg.lexicons.reading import read_lexicons
from tests.helpers import rows

ENTRIES = [("ডর", None, "noun", "ভীতি, ত্রাস"), ("সম", 2, "adjective", "সমান")]


def read(kind, path, text=None):
    if text is not None:
        path.write_bytes(text.encode())
    return read_lexicons({"dictionary": [], "thesaurus": [], "word_list": [], kind: [path]})


@pytest.mark.parametrize(
    "text",
    [
        "word\tpos\tmeaning\nডর\tবি.\tভীতি, ত্রাস\nসম ২\tবিণ.\tসমান\n",
        '\ufeffMy dictionary\r\n\r\nMeaning,Word,POS\r\n"ভীতি, ত্রাস",ডর,noun\r\n,,\r\nসমান,সম²,adj\r\n',
        "শব্দ;পদ;অর্থ\nডর;বিশেষ্য;ভীতি, ত্রাস\nসম (2);বিশেষণ;সমান",
        "ডর\tবি\tভীতি, ত্রাস\nসম২\tবিণ\tসমান\n",
        "ডর: বি. ভীতি, ত্রাস\nসম২: (বিণ) সমান\n",
    ],
)
def test_a_dictionary_is_the_same_however_it_was_saved(tmp_path, text):
    tables = read("dictionary", tmp_path / "words.csv", text)
    assert rows(tables["dictionary"].select(["word", "homograph", "pos", "meaning"])) == ENTRIES
    assert not tables["rejected_entries"]


def test_a_workbook_is_read_and_its_unreadable_rows_are_named(tmp_path):
    book = Workbook()
    for row in [("word", "pos", "meaning"), ("ডর", "বি", "ভীতি"), ("ডর", None, "ত্রাস"), ("সম", "বিণ", None)]:
        book.active.append(row)
    book.save(tmp_path / "words.xlsx")
    tables = read("dictionary", tmp_path / "words.xlsx")
    assert rows(tables["dictionary"].select(["pos", "meaning"])) == [("noun", "ভীতি"), ("noun", "ত্রাস")]
    assert [row[:3] for row in rows(tables["rejected_entries"])] == [("words.xlsx", 4, "the row has no meaning")]


@pytest.mark.parametrize("text", ["জল, পানি, বারি\n", "জল\tপানি\tবারি\r\n", "জল: পানি; বারি", "synonyms\nজল|পানি|বারি"])
def test_a_group_of_synonyms(tmp_path, text):
    assert read("thesaurus", tmp_path / "t.txt", text)["thesaurus"]["words"].to_pylist() == [["জল", "পানি", "বারি"]]


@pytest.mark.parametrize("text", ["জল 30\nঘর 10", "30\tজল\n10\tঘর", "Count,Word\n30,জল\n10,ঘর", "1,জল,৩০\n2,ঘর,১০"])
def test_counts_give_the_frequencies(tmp_path, text):
    listed = read("word_list", tmp_path / "list.txt", text)["word_list"]
    assert rows(word_frequencies("bengali", listed)) == [("জল", 750_000), ("ঘর", 250_000)]


def test_files_that_are_refused(tmp_path, monkeypatch):
    with pytest.raises(UserError, match=r"can't be read as a dictionary.* no meaning"):
        read("dictionary", tmp_path / "list.txt", "জল\nঘর\n")
    (tmp_path / "wide.txt").write_text("জল\tপানি", "utf-16")
    with pytest.raises(UserError, match="not UTF-8"):
        read("dictionary", tmp_path / "wide.txt")
    monkeypatch.setattr(row_reading, "MAX_BYTES", 5)
    with pytest.raises(UserError, match="over the limit of 5 bytes"):
        read("word_list", tmp_path / "list.txt")


def test_words_to_place(tmp_path):
    expected = [("ডর", "noun", "ভীতি"), ("ফিঙে", None, None)]
    for text in ("Gloss,Word,POS\nভীতি,ডর,বি.\n,ফিঙে,\n,ফিঙে,", "ডর\tnoun\tভীতি\r\n\r\nফিঙে"):
        (tmp_path / "words.csv").write_bytes(text.encode())
        assert read_asked(tmp_path / "words.csv") == expected
    assert (
        asked_of([{"word": "ডর", "pos": "Noun", "gloss": "ভীতি"}, {"word": "ফিঙে", "gloss": float("nan")}]) == expected
    )
    with pytest.raises(UserError, match=r"Item 2: the part of speech 'nuon'"):
        asked_of(["ডর", {"word": "ডর", "pos": "nuon"}])
