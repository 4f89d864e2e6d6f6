import shutil
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from bengali_kg.errors import UserError
from bengali_kg.wordnet import release
from bengali_kg.wordnet.download import download
from bengali_kg.wordnet.release import read_release
from bengali_kg.wordnet.sample import SAMPLE
from bengali_kg.wordnet.sources import locate, public_name


def pack(folder, kind="gztar"):
    return Path(shutil.make_archive(str(folder), kind, folder.parent, folder.name))


@pytest.mark.parametrize("kind", ["gztar", "zip"])
def test_an_archive_reads_like_its_folder(sample_copy, kind):
    assert read_release(pack(sample_copy, kind), "bengali") == read_release(SAMPLE, "bengali")


def test_a_link_in_an_archive_is_followed(sample_copy):
    linked = sample_copy / "synset_relations/hyponymy.noun"
    linked.rename(sample_copy / "elsewhere")
    linked.symlink_to("../elsewhere")
    assert read_release(pack(sample_copy), "bengali") == read_release(SAMPLE, "bengali")


def test_the_folder_above_iwn_data_will_do(sample_copy):
    assert read_release(sample_copy.parent, "bengali") == read_release(SAMPLE, "bengali")


def test_stray_files_are_not_relations(sample_copy):
    for name in (".DS_Store", "._similar.adjective", "similar.adjective~", "similar.adjective.bak"):
        (sample_copy / "synset_relations" / name).write_text("900001\t900002\n")
    found = read_release(sample_copy, "bengali")
    assert found.files == read_release(SAMPLE, "bengali").files
    assert found.skipped == ["synset_relations/similar.adjective.bak", "synset_relations/similar.adjective~"]


def test_a_missing_language_lists_the_others():
    with pytest.raises(UserError, match=r"No Tamil synsets.*It has: bengali"):
        read_release(SAMPLE, "tamil")


@pytest.mark.parametrize("kind", ["gztar", "zip"])
def test_a_cut_off_archive_is_refused(sample_copy, kind):
    archive = pack(sample_copy, kind)
    archive.write_bytes(archive.read_bytes()[:-2000])
    with pytest.raises(UserError, match=archive.name):
        read_release(archive, "bengali")


def test_a_release_past_the_limit_is_refused(sample_copy, monkeypatch):
    monkeypatch.setattr(release, "MAX_BYTES", 1000)
    with pytest.raises(UserError, match="over the limit"):
        read_release(pack(sample_copy), "bengali")


def test_pyiwn_names_the_url_and_the_folder_without_being_imported(sample_copy, monkeypatch):
    monkeypatch.setenv("HOME", str(sample_copy.parent))
    assert locate("pyiwn", download=None) == sample_copy
    assert "/iwn_data.tar.gz" in locate("indowordnet", download=lambda url: url)
    assert "pyiwn" not in sys.modules


def test_secrets_in_a_url_are_not_shown():
    assert public_name("https://me:secret@example.org/iwn.zip?token=secret") == "https://example.org/iwn.zip"


class Host(BaseHTTPRequestHandler):
    """Serves `server.body` behind a redirect, as the real host does."""

    def do_GET(self):
        body, tag = self.server.body, f'"{hash(self.server.body)}"'
        status = 302 if self.path != "/file" else 304 if self.headers["If-None-Match"] == tag else self.server.status
        self.server.answers.append(status)
        self.send_response(status)
        self.send_header("Location", "/file")
        self.send_header("ETag", tag)
        self.send_header("Content-Length", str(len(body) + self.server.missing if status == 200 else 0))
        self.end_headers()
        self.wfile.write(body if status == 200 else b"")

    def log_message(self, *arguments):
        pass


@pytest.fixture
def host(sample_copy):
    with HTTPServer(("127.0.0.1", 0), Host) as server:
        server.body, server.status, server.missing, server.answers = pack(sample_copy).read_bytes(), 200, 0, []
        server.url = f"http://127.0.0.1:{server.server_port}/iwn_data.tar.gz?dl=1"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_url_is_downloaded_again_only_when_it_changes(host, sample_copy, tmp_path):
    for _ in range(2):
        assert download(host.url, tmp_path, pytest.fail).read_bytes() == host.body
    host.body = pack(sample_copy, "zip").read_bytes()
    assert download(host.url, tmp_path, pytest.fail).read_bytes() == host.body
    assert host.answers == [302, 200, 302, 304, 302, 200]


@pytest.mark.parametrize(
    ("fault", "cause"), [({"status": 503}, "503"), ({}, "not an archive"), ({"missing": 9}, "complete message")]
)
def test_a_bad_answer_never_replaces_a_good_copy(host, tmp_path, fault, cause):
    good, warnings = download(host.url, tmp_path, pytest.fail).read_bytes(), []
    vars(host).update(fault, body=b"<html>Sign in</html>")
    assert download(host.url, tmp_path, warnings.append).read_bytes() == good
    assert cause in warnings[0]
    with pytest.raises(UserError, match=cause):
        download(host.url, tmp_path / "no copy", pytest.fail)
