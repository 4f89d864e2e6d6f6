"""A word is found in the same way by every command, by the model and in the exports."""

import shutil
from dataclasses import replace

import pytest
import wn
from openpyxl import load_workbook

from bengali_kg import UserError, Warehouse
from bengali_kg.pipeline.assets import STEPS
from bengali_kg.wordnet.sample import SAMPLE
from tests.helpers import bengali_kg, edit, query, read_word2vec, run_steps

ENTITY = 900000
ESCAPES = "\x1b]0;title\x07\x9b2J"


@pytest.fixture(scope="module")
def _respelled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("respelled")
    edit(
        (source := shutil.copytree(SAMPLE, folder / "iwn_data")) / "synsets/all.bengali",
        "সত্তা\t",
        "সত্তা,উত্পল,(আগুনের)ফুলকি,ডালা;১,পশূ\t",
    )
    edit(source / "synsets/all.bengali", "মাগুর_মাছ", f"মাগুর_মাছ,ম{ESCAPES}\ufffeছ")
    graph = "source", "triples", "folds", "edge_folds", "split", "dictionary", "encodings", "profiles"
    with pytest.MonkeyPatch.context() as patch:
        for name in ("model", "ranker"):  # only the paper's first fold, and the whole wordnet
            [maker] = STEPS[name].makers
            part = slice(1) if name == "model" else slice(-1, None)
            fewer = replace(maker, each=lambda run, every=maker.each, part=part: list(every(run))[part])
            patch.setattr(STEPS[name], "makers", [fewer])
        steps = *graph, "model", "link_scorer", "ranker", "suggestions"
        run_steps(folder / "warehouse", *steps, models=["complex"], source=str(source))
    return folder / "warehouse"


@pytest.fixture
def complete(_respelled, tmp_path):
    return shutil.copytree(_respelled, tmp_path / "warehouse")


@pytest.mark.parametrize(("typed", "stored"), [("উৎপল।", "উত্পল"), ("ফুলকি", "(আগুনের)ফুলকি"), ("ডালা", "ডালা;১")])
def test_suggest_sql_and_the_model_find_a_word(command, complete, typed, stored):
    assert f"({ENTITY}, noun)" in command("suggest", typed)
    assert query(complete, "SELECT synset_id FROM senses_of(?)", typed) == [(ENTITY,)]
    model = Warehouse(complete).model("complex")
    assert model.tails(typed, "hyponymy") == model.tails(stored, "hyponymy")


def test_another_spelling_is_named_and_not_merged(command, complete):
    assert command("suggest", "পাখী").startswith("The wordnet has the spelling পাখি.")
    assert query(complete, "FROM senses_of('পাখী')") == []
    with pytest.raises(UserError, match="it has পাখি"):
        Warehouse(complete).model("complex").tails("পাখী", "hypernymy")


def test_another_spelling_is_named_also_for_a_word_of_the_wordnet(command):
    assert command("suggest", "পশু").startswith("The wordnet also has the spelling পশূ.")


def test_an_inflected_form_gets_its_lemma_unless_it_is_said_to_be_new(command, complete):
    shown = command("suggest", "গরুটি")
    assert shown.startswith("গরুটি looks like a form of গরু.")
    assert "hypernymy: পশু" in shown
    assert "as a new" not in shown
    assert "as a new noun" in command("suggest", "গরুটি", "--pos=noun")
    with pytest.raises(UserError, match="it has গরু"):
        Warehouse(complete).model("complex").tails("গরুটি", "hypernymy")


def test_the_exports_have_the_spellings_that_people_type(command, tmp_path, monkeypatch):
    command("export", "lmf", tmp_path)
    monkeypatch.setattr(wn.config, "data_directory", tmp_path / "wn")
    wn.add(tmp_path / "sample-bn.xml", progress_handler=None)
    for typed in ("উৎপল", "উত্পল", "ফুলকি", "ডালা"):
        assert [synset.id for synset in wn.synsets(typed)] == [f"sample-bn-{ENTITY}"]
    command("export", "word2vec", tmp_path / "vectors.txt")
    vectors = read_word2vec(tmp_path / "vectors.txt")
    assert vectors["উৎপল"] == vectors["উত্পল"]
    command("export", "tsv", tmp_path / "tsv")
    assert "উৎপল\tউত্পল" in (tmp_path / "tsv/spellings.tsv").read_text("utf-8").splitlines()


@pytest.mark.parametrize("arguments", [["suggest", "মাগুর মাছ"], ["sql", "FROM senses_of(900044)"]])
def test_no_escape_sequence_reaches_the_terminal(command, arguments):
    shown = command(*arguments)
    assert "title" in shown
    assert not set(shown) & set("\x1b\x07\x9b")


def test_no_escape_sequence_reaches_it_through_an_error(complete):
    sql = "SELECT error(words[2]) FROM senses_of(900044)"
    assert r"\x1b]0;title" in bengali_kg("sql", sql, "--warehouse", complete).stderr


def test_a_word_that_xml_cant_hold_goes_through_a_sheet(command, complete, tmp_path):
    command("review", "export", path := tmp_path / "sheet.xlsx", "--under=মাগুর মাছ")
    book = load_workbook(path)
    book.active["B2"] = "accept"
    book.save(path)
    command("review", "import", path, "--reviewer=a")
    assert query(complete, "SELECT head_id, flag FROM decisions") == [(900044, None)]
