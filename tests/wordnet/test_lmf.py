import gzip
import lzma

import pytest
import wn
from wn import lmf

from bengali_kg.base.errors import UserError
from bengali_kg.cli import app
from bengali_kg.wordnet.lmf import file as lmf_file
from bengali_kg.wordnet.lmf.file import PROLOGUE, read_lexicon
from bengali_kg.wordnet.parse import parse_source
from tests.helpers import query, rows, run_steps

LEXICON = """
<Lexicon id="t" label="Test" language="en-GB" email="a@example.org" license="none" version="1">
  <LexicalEntry id="t-dog"><Lemma writtenForm="dog" partOfSpeech="n"><Pronunciation>dɒɡ</Pronunciation></Lemma>
    <Sense id="t-dog-1" synset="t-00000002-n"><SenseRelation relType="antonym" target="t-cat-1"/></Sense></LexicalEntry>
  <LexicalEntry id="t-hound"><Lemma writtenForm="hunting hound" partOfSpeech="n"/>
    <Sense id="t-hound-1" synset="t-00000002-n"><SenseRelation relType="derivation" target="t-dog-1"/></Sense>
  </LexicalEntry>
  <LexicalEntry id="t-cat"><Lemma writtenForm="cat" partOfSpeech="n"/>
    <Sense id="t-cat-1" synset="t-3"><SenseRelation relType="also" target="t-hound-1"/></Sense></LexicalEntry>
  <LexicalEntry id="t-animal"><Lemma writtenForm="animal" partOfSpeech="n"/>
    <Sense id="t-a-1" synset="t-1"/></LexicalEntry>
  <Synset id="t-1" ili="i1" partOfSpeech="n"><SynsetRelation relType="hyponym" target="t-00000002-n"/></Synset>
  <Synset id="t-00000002-n" ili="i2" partOfSpeech="n" members="t-hound-1 t-dog-1" lexfile="noun.animal">
    <Definition>it barks</Definition><SynsetRelation relType="hypernym" target="t-1"/><Example>a dog</Example></Synset>
  <Synset id="t-3" ili="" partOfSpeech="n"/>
  <Synset id="t-gap" ili="" partOfSpeech="n" lexicalized="false"/>
</Lexicon>
"""
DOG = 100000002


def resource(*lexicons):
    root = '<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">'
    return f"{PROLOGUE.format(version='1.3')}{root}{''.join(lexicons)}</LexicalResource>".encode()


@pytest.mark.parametrize(
    "saved",
    [
        bytes,
        gzip.compress,
        lzma.compress,
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n").replace(b"UTF-8", b"utf-8"),
    ],
)
def test_a_lexicon_is_read_however_it_was_saved(tmp_path, saved):
    (path := tmp_path / "wordnet").write_bytes(saved(resource(LEXICON)))
    tables = parse_source(read_lexicon(path, "", None).lines())
    assert rows(tables["synsets"])[-1] == (DOG, "noun", ["hunting_hound", "dog"], "it barks", ["a dog"])
    assert rows(tables["base_edges"]) == [(1, "hyponymy", DOG), (DOG, "hypernymy", 1)]
    assert rows(tables["source_ids"])[-1] == (DOG, "t-00000002-n", "i2")
    assert [row[2:] for row in rows(tables["rejected_rows"])] == [("the synset has no words", "t-gap")]


def test_what_is_refused(tmp_path, monkeypatch):
    path, laughs = tmp_path / "wordnet.xml", b'.dtd" [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]>'
    for content, message in [
        (resource(LEXICON).replace(b'.dtd">', laughs), "declares XML entities"),
        (resource(LEXICON, LEXICON.replace('id="t"', 'id="u"')), r"several lexicons. It has: t \(english\), u"),
        (resource(LEXICON)[:-30], "not valid WN-LMF 1.3"),
        (gzip.compress(resource(LEXICON))[:-20], "cut off"),
    ]:
        path.write_bytes(content)
        with pytest.raises(UserError, match=message):
            read_lexicon(path, "", None).lines()
    monkeypatch.setattr(lmf_file, "MAX_BYTES", 100)
    with pytest.raises(UserError, match="over the limit"):
        read_lexicon(path, "", None)


def test_all_survives_to_the_export_but_what_was_edited(tmp_path, monkeypatch):
    (path := tmp_path / "wordnet.xml").write_bytes(resource(LEXICON.replace('"t', '"u'), LEXICON))
    run_steps(root := tmp_path / "warehouse", "source", source=str(path), lexicon="t")
    assert run_steps(root, "source").language == "english"
    (sheet := tmp_path / "edits.csv").write_text(
        "edit,head_id,relation,tail_id,word,verdict\n"
        f"add link,3,hypernymy,1,,yes\nremove word,{DOG},,,hunting hound,yes\nadd word,{DOG},,,pooch,yes\n"
        f"add synset,,,{DOG},puppy,yes\n"
    )
    monkeypatch.setattr("bengali_kg.pipeline.announcing.announce_decisions", lambda *_: None)
    for command in (["review", "import", sheet, "--reviewer=a"], ["export", "lmf", tmp_path / "out"]):
        app([*map(str, command), f"--warehouse={root}"], standalone_mode=False)
    assert lmf.load(tmp_path / "out/t.xml", None)["lexicons"] == lmf.load(path, None)["lexicons"][1:]

    monkeypatch.setattr(wn.config, "data_directory", tmp_path / "wn")
    wn.add(tmp_path / "out/t-edited.xml", progress_handler=None)
    dog = (edited := wn.Wordnet("t")).synset("t-00000002-n")
    assert (sorted(dog.lemmas()), dog.ili, [own.lemmas() for own in dog.hyponyms()]) == (
        ["dog", "pooch"],
        "i2",
        [["puppy"]],
    )
    assert [sense.id for sense in edited.sense("t-dog-1").get_related("antonym")] == ["t-cat-1"]
    assert [own.id for own in edited.synset("t-3").hypernyms()] == ["t-1"]

    run_steps(again := tmp_path / "again", "source", source=str(tmp_path / "out/t-edited.xml"))
    assert query(again, "SELECT reviewed FROM edges WHERE head_id = 3") == [(True,)]


def test_every_version_is_read(real_data):
    for version, name in {"1.0": "test-en", "1.1": "test-ja", "1.3": "test-ws", "1.4": "test-1.4"}.items():
        path = real_data / f"wn-lmf/examples/mini-lmf-{version}.xml"
        [stated] = (own for own in lmf.load(path, None)["lexicons"] if own["id"] == name)
        assert len(read_lexicon(path, name, None).lines()) == 1 + len(stated.get("entries", [])) + len(
            stated["synsets"]
        )
