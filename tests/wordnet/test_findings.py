import pytest

from bengali_kg.wordnet.findings import find_faults
from bengali_kg.wordnet.word_findings import mended, word_faults
from tests.helpers import parse, rows, write_release


def faults(folder, language="bengali"):
    tables = parse(folder, language)
    return find_faults(tables["synsets"], tables["edges"], tables["foreign_edges"])


def test_each_kind_of_fault_in_a_hand_made_wordnet(tmp_path):
    kinds = ["noun"] * 8 + ["verb", "verb", "adjective"]
    write_release(
        tmp_path,
        "".join(f"{i}\tw{i}\t-\t{pos}\n" for i, pos in enumerate(kinds, start=1)),
        hypernymy_noun="2\t1\n3\t1\n4\t5\n5\t4\n6\t6,1\n7\t99\n",
        hyponymy_noun="1\t2,6\n4\t5\n",
        hypernymy_verb="10\t9\n",
        modifies_noun_adjective="11\t1,9\n",
    )
    assert [row[:5] for row in rows(faults(tmp_path))] == [
        ("cycle", [4, 5], None, "hypernymy", None),
        ("isolated", [7], 7, None, None),
        ("isolated", [8], 8, None, None),
        *(("missing_hypernym", [synset], synset, "hypernymy", None) for synset in (1, 7, 8, 9)),
        ("missing_inverse", [3, 1], 1, "hyponymy", 3),
        ("self_link", [6], 6, "hypernymy", 6),
        ("untranslated_parent", [7, 99], 7, "hypernymy", 99),
        ("wrong_pos", [11, 9], 11, "modifies_noun", 9),
    ]


def test_the_known_faults_of_the_real_data(real_data):
    found = faults(real_data / "iwn_data").to_pandas()
    counts = found.kind.value_counts()
    assert (counts.self_link, counts.isolated, counts.missing_hypernym) == (9, 450, 128)
    assert len(found.query("kind == 'cycle' and relation == 'hypernymy'")) == 2


@pytest.mark.parametrize(
    ("words", "kind", "repair"),
    [
        (["অ" + "াম"], "malformed_word", "আম"),
        (["চঁ" + "াদ"], "malformed_word", "চাঁদ"),
        (["ি" + "দন"], "malformed_word", None),
        (["কলमী"], "malformed_word", None),
        (["ম়ঞ্জুরী"], "malformed_word", "মঞ্জুরী"),
        (["ফাটা;১"], "stray_characters", "ফাটা"),
        (["(আগুনের)ফুলকি"], "stray_characters", "ফুলকি"),
        (["গো-মাতা", "গো_মাতা"], "near_duplicate", "গো-মাতা"),
        (["অ্যাসিড", "ভিটামিন_বি12", "পাখি", "পাখী", "বড়", "র‍্যাব", "দুঃখ"], None, None),
    ],
)
def test_faults_in_words(words, kind, repair):
    assert [(fault.kind, mended(fault.word)) for fault in word_faults(words)] == ([(kind, repair)] if kind else [])


def test_synsets_that_nothing_tells_apart(tmp_path):
    lines = ["top\t-", "a,b\t-", "b,a\t-", "a,b\tanother", "c\t-", "c\t-"]
    synsets = "".join(f"{number}\t{line}\tnoun\n" for number, line in enumerate(lines, start=1))
    write_release(tmp_path, synsets, hypernymy_noun="".join(f"{number}\t1\n" for number in range(2, 7)))
    assert [row[1] for row in rows(faults(tmp_path)) if row[0] == "duplicate_synsets"] == [[2, 3]]
