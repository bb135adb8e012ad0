import gzip
import hashlib
import io
import lzma
import os
import socket
import stat
import threading
import time
import zipfile
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from topic_kernels.data.download import Sources, read_manifest
from topic_kernels.data.loaders import LOADERS
from topic_kernels.errors import InputError
from topic_kernels.study.config import PROJECT

BODY = b"topic" * 1000


def zipped(content):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("a", content)
    return packed.getvalue()


ARCHIVES = {"a.zip": zipped(BODY), "a.tar.gz": gzip.compress(BODY), "a.xz": lzma.compress(BODY)}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        asked = self.server.asked
        asked[self.path] += 1
        if self.path == "/hangs-up" and asked[self.path] == 1:
            return
        if self.path == "/limited" and asked[self.path] == 1:
            self.send_response(429)
            self.send_header("Retry-After", self.server.retry_after)
            self.end_headers()
            return
        if self.path in ("/no-length", "/x-gzip", "/cut-once"):
            self.send_response(200)
            if self.path == "/x-gzip":
                self.send_header("Content-Encoding", "x-gzip")
            self.end_headers()
            is_cut = self.path == "/cut-once" and asked[self.path] == 1
            self.wfile.write(self.server.body[: -5 if is_cut else None])
            return
        if self.path == "/missing" or (self.path == "/busy" and asked[self.path] == 1):
            self.send_error(404 if self.path == "/missing" else 503)
            return
        body = {"/wrong": BODY[::-1], "/huge": BODY * 100}.get(self.path, BODY)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:100] if self.path in ("/cut", "/stall") else body)
        if self.path == "/stall":
            self.server.finished.wait(10)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.asked, server.finished = Counter(), threading.Event()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.finished.set()
    server.shutdown()
    server.server_close()


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(time, "sleep", (waits := []).append)
    return waits


@pytest.fixture
def get_unhashed(server, tmp_path):
    def get(name, body, size="", path="/no-length"):
        server.body = body
        url = f"http://127.0.0.1:{server.server_port}{path}"
        manifest = tmp_path / "sources.csv"
        manifest.write_text(f"dataset,file,bytes,sha256,urls\ntoy,{name},{size},,{url}\n")
        return Sources.of("toy", manifest, tmp_path / "got").fetch()[0].read_bytes()

    return get


@pytest.fixture
def get(server, tmp_path):
    def get(*paths, port=server.server_port, more=""):
        urls = " ".join(f"http://127.0.0.1:{port}{path}" for path in paths)
        manifest = tmp_path / "sources.csv"
        manifest.write_text(
            "dataset,edition,file,bytes,sha256,urls\n"
            f"toy,one,a.bin,{len(BODY)},{hashlib.sha256(BODY).hexdigest()},{urls}\n{more}"
        )
        sources = Sources.of("toy", manifest, tmp_path / "got", tmp_path / "mirror")
        return sources.fetch(timeout=0.3 if "/stall" in paths else 30)

    return get


def put(path, content):
    path.parent.mkdir(parents=True)
    path.write_bytes(content)


@pytest.mark.parametrize("first", ["/missing", "/cut", "/wrong", "/stall", "/huge"])
def test_a_bad_address_gives_way_to_the_next(get, first):
    [path] = get(first, "/good")
    assert path.read_bytes() == BODY


@pytest.mark.parametrize(
    ("path", "reason", "attempts"),
    [
        ("/missing", "HTTP 404", 1),
        ("/cut", "cut short", 3),
        ("/wrong", "wrong SHA-256", 3),
        ("/stall", "stalled", 3),
    ],
)
def test_a_failure_is_named_and_leaves_nothing(get, server, tmp_path, path, reason, attempts):
    with pytest.raises(InputError, match=rf"a\.bin.*{reason}.*got.toy.a\.bin by hand"):
        get(path)
    assert server.asked[path] == attempts
    assert not [file for file in (tmp_path / "got").rglob("*") if file.is_file()]


@pytest.mark.parametrize("path", ["/busy", "/hangs-up"])
def test_a_passing_failure_is_tried_again(get, path):
    assert get(path)[0].read_bytes() == BODY


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        *(("7", 7), ("99999", 300), ("Fri, 01 Jan 2100 00:00:00 GMT", 300)),
        *(("soon", 1), ("1.5", 1), ("-3", 1), ("", 1), ("Fri, 01 Jan 99999999999 00:00:00 GMT", 1)),
    ],
)
def test_the_wait_that_a_server_asks_for_is_kept_within_reason(get, server, waits, header, seconds):
    server.retry_after = header
    assert get("/limited")[0].read_bytes() == BODY
    assert waits == [seconds]


@pytest.mark.parametrize("name", ARCHIVES)
def test_a_cut_archive_is_tried_again(get_unhashed, name):
    assert get_unhashed(name, ARCHIVES[name], path="/cut-once") == ARCHIVES[name]


@pytest.mark.parametrize(("umask", "mode"), [(0o022, 0o644), (0o002, 0o664)])
def test_a_download_has_the_permissions_of_any_new_file(get, umask, mode):
    before = os.umask(umask)
    try:
        [path] = get("/good")
    finally:
        os.umask(before)
    assert stat.S_IMODE(path.stat().st_mode) == mode


@pytest.mark.parametrize("kept", [0, -5])
@pytest.mark.parametrize("name", ARCHIVES)
def test_an_archive_with_no_hash_or_length_counts_only_if_whole(get_unhashed, tmp_path, name, kept):
    with pytest.raises(InputError, match="cut short"):
        get_unhashed(name, ARCHIVES[name][:kept])
    assert not list((tmp_path / "got" / "toy").iterdir())
    assert get_unhashed(name, ARCHIVES[name]) == ARCHIVES[name]


def test_an_archive_that_is_served_as_an_encoding_is_kept_as_it_is(get_unhashed):
    assert get_unhashed("a.tar.gz", ARCHIVES["a.tar.gz"], path="/x-gzip") == ARCHIVES["a.tar.gz"]


def test_a_cut_archive_from_an_earlier_run_is_downloaded_again(get_unhashed, tmp_path):
    put(tmp_path / "got" / "toy" / "a.zip", ARCHIVES["a.zip"][:50])
    assert get_unhashed("a.zip", ARCHIVES["a.zip"]) == ARCHIVES["a.zip"]


def test_any_other_file_needs_a_size_from_the_manifest_or_the_server(get_unhashed):
    with pytest.raises(InputError, match="gives its size or SHA-256"):
        get_unhashed("a.bin", BODY)
    with pytest.raises(InputError, match="cut short"):
        get_unhashed("a.bin", BODY[:-1], size=len(BODY))
    assert get_unhashed("a.bin", BODY, size=len(BODY)) == BODY
    assert get_unhashed("b.bin", BODY, path="/good") == BODY


@pytest.mark.parametrize("folder", ["mirror", "got"])
def test_a_file_at_hand_is_not_downloaded(get, server, tmp_path, folder):
    put(tmp_path / folder / "toy" / "a.bin", BODY)
    assert get("/good") == [tmp_path / folder / "toy" / "a.bin"]
    assert not server.asked


def test_a_damaged_mirror_file_is_named_and_left_alone(get, tmp_path):
    damaged = tmp_path / "mirror" / "toy" / "a.bin"
    put(damaged, BODY[:10])
    with pytest.raises(InputError, match=r"mirror.toy.a\.bin has the wrong SHA-256"):
        get("/missing")
    assert get("/good")[0].read_bytes() == BODY
    assert damaged.read_bytes() == BODY[:10]


def test_another_edition_at_hand_comes_before_any_download(get, server, tmp_path):
    put(tmp_path / "mirror" / "toy" / "all.zip", ARCHIVES["a.zip"])
    assert [path.name for path in get("/good", more="toy,two,all.zip,,,\n")] == ["all.zip"]
    assert not server.asked


def test_no_connection_is_reported(get):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="no connection"):
            get("/good", port=unheard.getsockname()[1])


def test_every_loader_has_addresses_in_the_manifest():
    for source in {loader.source for loader in LOADERS.values()} - {None}:
        first_edition = read_manifest(PROJECT / "config" / "sources.csv", source)[0]
        assert all(file.urls for file in first_edition)


def test_20_newsgroups_has_two_hosts_for_one_hash():
    [archive] = read_manifest(PROJECT / "config" / "sources.csv", "20newsgroups")[0]
    assert archive.sha256
    assert len({url.split("/")[2] for url in archive.urls}) == 2
