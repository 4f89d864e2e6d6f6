import socket
import socketserver
import threading

import pytest

from bengali_kg.base.errors import UserError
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


@pytest.mark.parametrize(("scheme", "cause"), [("socks5", "refused"), ("socks", "write socks:// as socks5://")])
def test_a_proxy_that_cant_be_used_is_named_without_its_password(host, tmp_path, pauses, monkeypatch, scheme, cause):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://me:s3cret@127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(UserError, match=cause) as refusal:
            download(host.url, tmp_path)
    assert "s3cret" not in str(refusal.value)


def test_a_download_goes_through_a_socks_proxy(host, tmp_path, monkeypatch):
    class Proxy(socketserver.StreamRequestHandler):
        """It greets as SOCKS 5, and then hands the connection to the host."""

        def handle(self):
            for size, answer in [(3, b"\5\0"), (10, b"\5\0\0\1" + bytes(6))]:
                self.rfile.read(size)
                self.wfile.write(answer)
            host.finish_request(self.request, self.client_address)

    host.stop()  # so that only the proxy leads to it
    with socketserver.TCPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        assert download(host.url, tmp_path).read_bytes() == host.body
        proxy.shutdown()
