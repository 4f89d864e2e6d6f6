import sys

import httpx
import pytest

from bengali_kg.base.errors import UserError
from bengali_kg.wordnet.release import read_release
from bengali_kg.wordnet.sample import SAMPLE
from bengali_kg.wordnet.sources import locate, public_name, url_of
from tests.helpers import pack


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


@pytest.mark.parametrize("password", ["se/cret", "12/cret", "se?cret", "se#cret", "se@cret", "s@e/cret"])
def test_a_password_may_have_any_sign_in_it(password):
    source = f"https://me:{password}@example.org:8443/iwn.zip?mail=a@b.org&token=secret"
    assert public_name(source) == "https://example.org:8443/iwn.zip"
    url = httpx.URL(url_of(source))
    assert (url.username, url.password, url.host, url.params["token"]) == ("me", password, "example.org", "secret")


def test_an_at_sign_in_a_path_is_no_password():
    assert public_name("https://example.org/iwn@2/data.zip") == "https://example.org/iwn@2/data.zip"


@pytest.mark.parametrize("packed", [False, True])
def test_subfolders_of_the_relations_are_named_as_skipped(sample_copy, packed):
    for name in ("antonyms/size.adjective", "antonyms/time.noun", "gradation/deep/size.noun"):
        (path := sample_copy / "synset_relations" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("900001\t900002\n")
    found = read_release(pack(sample_copy) if packed else sample_copy, "bengali")
    assert found.skipped == ["synset_relations/antonyms/", "synset_relations/gradation/"]
    assert found.files == read_release(SAMPLE, "bengali").files
