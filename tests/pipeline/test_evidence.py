import shutil

import pytest

from bengali_kg.base.errors import UserError
from bengali_kg.settings.layers import load_settings
from bengali_kg.settings.places import without_secrets
from tests.helpers import Recorder, computed, edit, query, run_steps, write_release

LANGUAGES = "SELECT DISTINCT language FROM parallel_synsets ORDER BY 1"
WORDS = ("source", "dictionary", "frequencies", "clues", "word_folds", "word_ranker", "word_leads", "word_suggestions")


def test_parallel_languages_are_chosen_and_remembered(tmp_path, sample_copy):
    root, other = (
        tmp_path / "warehouse",
        write_release(tmp_path / "other", "900062\tନାରୀ\t-\tnoun\n1\tnull\tnull\tnull", "odia"),
    )
    run_steps(root, "source", source=str(sample_copy))
    assert query(root, LANGUAGES) == [("hindi",)]
    run_steps(root, "source", parallel=["Hindi", f"odia={other}"])
    run_steps(root, "source")
    assert (query(root, LANGUAGES), query(root, "FROM rejected_rows")) == ([("hindi",), ("odia",)], [])
    with pytest.raises(UserError, match=r"No Tamil synsets in .*, which has: bengali, hindi"):
        run_steps(root, "source", parallel=["tamil"])

    shutil.rmtree(other)
    run_steps(root, "source", reporter=(told := Recorder()))
    assert "Using the copy" in told.warnings[0]
    run_steps(root, "source", parallel=[""])
    assert (query(root, LANGUAGES), load_settings(root, {}).parallel) == ([], [])


def test_a_change_in_a_parallel_language_is_an_update_that_trains_no_embedding(tmp_path, sample_copy):
    run_steps(root := tmp_path / "warehouse", "source", "triples", source=str(sample_copy))
    edit(sample_copy / "synsets/all.hindi", "ललना", "वनिता")
    assert "triples" not in computed(run_steps(root, "source", "triples"))
    assert query(root, "SELECT max(release) FROM releases") == [(2,)]


def test_lexicons_are_remembered_followed_and_stood_in_for(tmp_path):
    root, file = tmp_path / "warehouse", tmp_path / "mine.csv"
    file.write_text("ডর,ভীতি\nসম,সমান\nঘর,\n", "utf-8")
    run_steps(root, "source", "dictionary", dictionary=["mine.csv"])
    assert query(root, "SELECT file, line FROM rejected_rows") == [("mine.csv", 3)]
    edit(file, "ঘর,", "ঘর,গৃহ")
    run_steps(root, "source", "dictionary")
    file.unlink()
    run_steps(root, "source", "dictionary", reporter=(told := Recorder()))
    assert "There is no file" in told.warnings[0]
    assert query(root, "SELECT count(*) FROM dictionary") == [(3,)]
    with pytest.raises(UserError, match="There is no file"):
        run_steps(root, "source", "dictionary", dictionary=["other.csv"])


def test_a_wordnet_without_synonyms_or_any_evidence_still_runs(tmp_path):
    lines = "".join(f"{n}\t{word}\t-\tnoun\n" for n, word in enumerate(["ಮರ", "ಮನೆ", "ಹೂವು"]))
    release = write_release(tmp_path / "release", lines, "kannada", hypernymy_noun="1\t0\n2\t0")
    run_steps(root := tmp_path / "warehouse", *WORDS, source=str(release), language="kannada")
    assert query(root, "FROM word_suggestions") == []


def test_the_password_of_a_parallel_source_is_a_secret():
    assert without_secrets({"parallel": ["hindi", "odia=https://me:pw@127.0.0.1/a.zip?key=1"]}) == {
        "parallel": "hindi odia=https://127.0.0.1/a.zip"
    }
    assert not without_secrets({"parallel": ["odia=https://127.0.0.1/a.zip"], "source": "sample"})
