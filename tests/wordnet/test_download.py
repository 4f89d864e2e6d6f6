import pytest

from bengali_kg.errors import UserError
from bengali_kg.wordnet import download as downloading
from bengali_kg.wordnet.download import download
from tests.helpers import pack

PASSING = [500, 503, 429, "silence", "cut off", "cut off, of no stated length"]


@pytest.mark.parametrize("validator", ["ETag", "Last-Modified"])
def test_a_url_is_downloaded_again_only_when_it_changes(host, sample_copy, tmp_path, validator):
    host.validator = validator
    for _ in range(2):
        assert download(host.url, tmp_path).read_bytes() == host.body
    host.body = pack(sample_copy, "zip").read_bytes()
    assert download(host.url, tmp_path).read_bytes() == host.body
    assert host.answers == [302, 200, 302, 304, 302, 200]


@pytest.mark.parametrize("fault", PASSING)
def test_a_passing_fault_is_outlasted(host, tmp_path, pauses, monkeypatch, fault):
    monkeypatch.setattr(downloading, "SILENCE", 0.3 if fault == "silence" else 30)
    host.faults = [fault]
    assert download(host.url, tmp_path).read_bytes() == host.body
    assert pauses[0] == (30 if fault == 429 else 1)


@pytest.mark.parametrize(
    ("fault", "cause", "tries"),
    [
        (503, "503", 4),
        (429, "429", 4),
        (404, "404", 1),
        ("silence", "timed out", 4),
        ("cut off", "complete message", 4),
        ("cut off, of no stated length", "cut off", 4),
        ("page", "a web page", 1),
        ("huge", "over the limit", 1),
        ("loop", "redirects", 1),
    ],
)
def test_a_lasting_fault_is_named_and_never_replaces_a_good_copy(
    host, tmp_path, pauses, monkeypatch, fault, cause, tries
):
    copy = download(host.url, tmp_path)
    monkeypatch.setattr(downloading, "SILENCE", 0.05 if fault == "silence" else 30)
    host.faults = [fault] * 50
    with pytest.raises(UserError, match=cause):
        download(host.url, tmp_path)
    assert copy.read_bytes() == host.body
    assert len(pauses) == tries - 1


def test_a_body_that_never_ends_is_given_up(host, tmp_path, monkeypatch):
    monkeypatch.setattr(downloading, "DEADLINE", -1)
    with pytest.raises(UserError, match="took over"):
        download(host.url, tmp_path)


@pytest.mark.parametrize("suffix", ["", ".json"])
def test_a_damaged_copy_is_fetched_again(host, tmp_path, suffix):
    download(host.url, tmp_path).with_suffix(suffix).write_bytes(b"oops")
    assert download(host.url, tmp_path).read_bytes() == host.body
