import json
import os
import subprocess
import sys
import unicodedata

import pytest

from bengali_kg import UserError, Warehouse
from bengali_kg.wordnet.sample import SAMPLE
from bengali_kg.wordnet.triples import word_triples
from tests.helpers import parse, rows, run_steps, write_release

SYNSETS = "1\ta,b\t-\tnoun\n2\tc\t-\tnoun\n3\td\t-\tverb\n4\te\t-\tverb\n"


def test_files_of_a_relation_are_merged_and_untranslated_ends_dropped(tmp_path):
    tables = parse(write_release(tmp_path, SYNSETS, hypernymy_noun="1\t2,99\n1\t2\n", hypernymy_verb="3\t4\n"))
    assert rows(tables["edges"]) == [(1, "hypernymy", 2, False), (3, "hypernymy", 4, False)]
    assert rows(tables["foreign_edges"]) == [(1, "hypernymy", 99, False)]
    assert rows(tables["senses"]) == [("a", 1), ("b", 1), ("c", 2), ("d", 3), ("e", 4)]
    assert not tables["rejected_rows"]


def test_bad_lines_are_kept_with_file_line_and_reason(tmp_path):
    write_release(tmp_path, SYNSETS + "\n1\tagain\t-\tnoun\n", hypernymy_noun="Title\n1\t2\n")
    with (tmp_path / "synsets/all.bengali").open("ab") as file:
        file.write(b"5\tcaf\xe9\t-\tnoun\n")
    tables = parse(tmp_path)
    assert rows(tables["rejected_rows"]) == [
        ("synset_relations/hypernymy.noun", 1, "a synset id is not a whole number", "Title"),
        ("synsets/all.bengali", 6, "an earlier line has the same synset id", "1\tagain\t-\tnoun"),
        ("synsets/all.bengali", 7, "the text is not UTF-8", "5\tcaf\\xe9\t-\tnoun"),
    ]
    assert tables["synsets"]["words"].to_pylist() == [["a", "b"], ["c"], ["d"], ["e"]]


def test_bom_crlf_and_blank_lines_change_nothing(sample_copy):
    for path in sample_copy.glob("syn*/*"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\t\r\n"))
    assert parse(sample_copy) == parse(SAMPLE)


@pytest.mark.parametrize(
    ("synsets", "links", "message"),
    [
        ("", "1\t2", "synset file is empty"),
        (SYNSETS.replace("\t", ";"), "1\t2", "4 lines, such as line 1 of synsets/all.bengali.*tabs"),
        (SYNSETS, "", "no readable relations"),
        (SYNSETS, "11\t12", "Do their ids match"),
        (SYNSETS, "1\t2\n" + "\0".join("3\t4"), "hypernymy.noun is not UTF-8"),
        (f"9\t{','.join(map(str, range(50_000)))}\t-\tnoun", "9\t9", "over the limit.*largest synset is 9"),
    ],
    ids=["empty", "semicolons", "no relations", "other ids", "UTF-16", "huge synset"],
)
def test_a_useless_source_is_refused_with_its_cause(tmp_path, synsets, links, message):
    with pytest.raises(UserError, match=message):
        parse(write_release(tmp_path, synsets, hypernymy_noun=links))


def test_triples_of_a_hand_worked_wordnet(tmp_path):
    synsets = "1\tb,a\t-\tnoun\n2\tc,a\t-\tnoun\n3\ta,b\t-\tverb\n"
    tables = parse(write_release(tmp_path, synsets, hypernymy_noun="1\t2\n", synonymy_noun="2\t3\n"))
    assert rows(word_triples(tables["senses"], tables["edges"])) == [
        ("a", "hypernymy", "a"),
        ("a", "hypernymy", "c"),
        ("a", "synonymy", "b"),
        ("a", "synonymy", "c"),
        ("b", "hypernymy", "a"),
        ("b", "hypernymy", "c"),
        ("b", "synonymy", "c"),
    ]


def test_the_sample_is_a_sound_wordnet():
    tables = parse(SAMPLE)
    synsets, edges = tables["synsets"].to_pandas(), {edge[:3] for edge in rows(tables["edges"])}
    assert len(synsets) >= 500
    assert synsets.synset_id.min() >= 900_000
    assert synsets.pos.nunique() == 4
    assert synsets.gloss.notna().all()
    assert not tables["rejected_rows"]
    assert len({relation for _, relation, _ in edges}) >= 10
    assert all((tail, "hypernymy", head) in edges for head, relation, tail in edges if relation == "hyponymy")


PYIWN = """
import json, pyiwn
synsets = pyiwn.IndoWordNet(pyiwn.Language.BENGALI).all_synsets()
print(json.dumps([(s.synset_id(), s.pos(), s.lemma_names(), s.gloss(), s.examples()) for s in synsets]))
"""


@pytest.mark.parametrize("real", [False, True], ids=["sample", "real"])
def test_synsets_agree_with_pyiwn(real, request, tmp_path):
    folder = request.getfixturevalue("real_data") / "iwn_data" if real else SAMPLE
    (tmp_path / "iwn_data").symlink_to(folder)
    assert (tmp_path / "iwn_data/synsets").is_dir(), "without it, importing pyiwn would start a download"
    environment = os.environ | {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path), "PYTHONUTF8": "1"}
    output = subprocess.run([sys.executable, "-c", PYIWN], env=environment, capture_output=True, check=True).stdout
    theirs = [
        (
            synset_id,
            pos,
            list(dict.fromkeys(unicodedata.normalize("NFC", word) for word in words)),
            None if gloss == "-" else gloss,
            examples,
        )
        for synset_id, pos, words, gloss, examples in sorted(json.loads(output))
    ]
    assert rows(parse(folder)["synsets"]) == theirs


@pytest.mark.parametrize(
    ("folder", "language", "counts"),
    [("iwn_data", "bengali", (36_238, 73_665, 401_772)), ("princeton", "english", (117_659, 265_470, 1_121_883))],
)
def test_counts_on_real_wordnets(real_data, folder, language, counts):
    tables = parse(real_data / folder, language)
    triples = word_triples(tables["senses"], tables["edges"])
    assert (len(tables["synsets"]), len(tables["edges"]), len(triples)) == counts


def test_null_and_nan_are_words_of_princeton_all_the_way_to_sql(real_data, tmp_path):
    run_steps(tmp_path, "source", source=str(real_data / "princeton"), language="english")
    found = Warehouse(tmp_path).sql("SELECT DISTINCT word FROM senses WHERE word IN ('null', 'nan') ORDER BY word")
    assert found.word.tolist() == ["nan", "null"]
    assert Warehouse(tmp_path).sql("FROM rejected_rows").empty


def test_every_untouched_line_of_the_real_release_is_read(real_data, tmp_path):
    lines = (real_data / "raw-lines/all.nepali").read_text("utf-8")
    synsets = parse(write_release(tmp_path, lines, hypernymy_noun="1901\t1502"))["synsets"].to_pylist()
    assert len(synsets) == 36
    assert all(synset["examples"] and ":" not in synset["gloss"] for synset in synsets)
    assert not any("।" in word for synset in synsets for word in synset["words"])
