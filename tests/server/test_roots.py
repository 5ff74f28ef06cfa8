"""Root certificates stay parsed between connections, and still vouch only where they are named."""

import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from server_support import make_certificate

import syntity


@pytest.fixture
def ours(tmp_path):
    return make_certificate(tmp_path, "ours")


@pytest.fixture
def stranger(tmp_path):
    return make_certificate(tmp_path, "theirs")[0]


@pytest.fixture
def server(serve, ours):
    return serve("--tls-cert", ours[0], "--tls-key", ours[1])


def is_trusted(engine, server, ca_file=""):
    """A connection and a download of schemas must agree."""
    verdicts = set()
    for attempt in (
        lambda: engine.connect(server.url(), ca_file=ca_file).close(),
        lambda: syntity.Engine(syntity.Url(server.address, ca_file=ca_file)),
    ):
        try:
            attempt()
            verdicts.add("trusted")
        except (syntity.NetworkError, syntity.SchemaError) as error:
            verdicts.add("refused" if "certificate is not trusted" in str(error) else str(error))
    assert verdicts in ({"trusted"}, {"refused"})
    return verdicts == {"trusted"}


def test_a_changed_file_counts_at_once(engine, server, ours, stranger, tmp_path):
    roots = tmp_path / "roots.pem"
    for listed in ([ours[0]], [stranger], [stranger, ours[0]], [stranger]):
        # Neither the file's size nor its time gives the change away.
        roots.write_text("".join(each.read_text() for each in listed).ljust(4096, "\n"))
        os.utime(roots, (0, 0))
        assert is_trusted(engine, server, roots) == (ours[0] in listed)


def test_ca_file_takes_the_place_of_other_roots(engine, server, ours, stranger, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(ours[0]))
    assert is_trusted(engine, server)
    assert not is_trusted(engine, server, stranger)


def test_a_folder_of_roots_adds_to_a_file(engine, server, ours, stranger, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(stranger))
    monkeypatch.setenv("SSL_CERT_DIR", str(folder := tmp_path / "hashed"))
    folder.mkdir()
    assert not is_trusted(engine, server)
    shutil.copy(ours[0], folder)
    subprocess.run(["openssl", "rehash", folder], check=True)
    assert is_trusted(engine, server)


def test_threads_keep_their_own_roots(engine, server, ours, stranger):
    with ThreadPoolExecutor(4) as threads:
        verdicts = threads.map(lambda one: is_trusted(engine, server, one), [ours[0], stranger] * 8)
        assert list(verdicts) == [True, False] * 8


def test_a_file_with_no_roots_is_named_as_the_cause(engine, server, tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "words").write_text("no certificate")
    for name in ("empty", "words", "absent"):
        with pytest.raises(syntity.NetworkError, match="the roots to trust cannot be read"):
            engine.connect(server.url(), ca_file=tmp_path / name)
