import sys

import pytest

from bengali_kg.errors import UserError
from bengali_kg.wordnet.release import read_release
from bengali_kg.wordnet.sample import SAMPLE
from bengali_kg.wordnet.sources import locate, public_name


def test_the_folder_above_iwn_data_will_do(sample_copy):
    assert read_release(sample_copy.parent, "bengali") == read_release(SAMPLE, "bengali")


def test_stray_files_are_not_relations(sample_copy):
    for name in (
        ".DS_Store",
        "._similar.adjective",
        "similar.adjective~",
        "similar.adjective.bak",
        ".similar.adjective.swp",
    ):
        (sample_copy / "synset_relations" / name).write_text("900001\t900002\n")
    found = read_release(sample_copy, "bengali")
    assert found.files == read_release(SAMPLE, "bengali").files
    assert found.skipped == ["synset_relations/similar.adjective.bak", "synset_relations/similar.adjective~"]


def test_a_missing_language_lists_the_others():
    with pytest.raises(UserError, match=r"No Tamil synsets.*It has: bengali"):
        read_release(SAMPLE, "tamil")


def test_pyiwn_names_the_url_and_the_folder_without_being_imported(sample_copy, monkeypatch):
    monkeypatch.setenv("HOME", str(sample_copy.parent))
    assert locate("pyiwn", download=None) == sample_copy
    assert "/iwn_data.tar.gz" in locate("indowordnet", download=lambda url: url)
    assert "pyiwn" not in sys.modules


def test_secrets_in_a_url_are_not_shown():
    assert public_name("https://me:secret@example.org/iwn.zip?token=secret") == "https://example.org/iwn.zip"
