"""Secrets and tokens in files, as editors and shells save them."""

import pytest
from server_support import SECRET, cli, eventually, running, sign

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"]


def save(file, line, encoding):
    mark = "\ufeff" if encoding == "utf-16-be" else ""
    file.with_suffix(".new").write_bytes(f"{mark}{line}\r\n".encode(encoding))
    return file.with_suffix(".new").replace(file)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_secret_and_a_token_are_the_same_in_every_encoding(serve, join, tmp_path, encoding):
    secret = SECRET + " é🎸"
    file = save(tmp_path / "secret", secret, encoding)
    server = serve("--secret-file", file)
    assert join(server.url(), token=sign(secret=secret)).connection.role == "write"
    token = cli("token", "--secret-file", file, "--user", "ada", "--space", "test").stdout
    token_file = save(tmp_path / "token", token.strip(), encoding)
    assert "entities" in cli("export", server.url(), "--token-file", token_file).stdout


def test_the_limit_of_a_secret_counts_its_text(tmp_path):
    words = ("token", "--user", "ada", "--space", "test", "--secret-file")
    assert cli(*words, save(tmp_path / "secret", "x" * 4096, "utf-16")).stdout.count(".") == 2
    assert "4096" in cli(*words, save(tmp_path / "secret", "x" * 4097, "utf-8"), status=1).stderr


def test_a_renewed_token_may_have_a_byte_order_mark(serve, join, tmp_path):
    server = serve(secret=True)
    world = join(server.url(), token=sign())
    token = save(tmp_path / "token", sign(sub="runner", role="read"), "utf-8")
    with running("run", server.url(), "--token-file", token):
        eventually(lambda: len(world.peers) == 2, world)
        save(token, sign(sub="runner", role="admin"), "utf-16")
        eventually(lambda: world.peers[-1].role == "admin", world)


@pytest.mark.parametrize("content", [bytes(range(128, 192)), SECRET.encode("utf-16-le")])
def test_a_file_that_is_not_text_is_refused_with_the_remedy(tmp_path, content):
    file = tmp_path / "key"
    file.write_bytes(content)
    serve = ("serve", "--listen", "127.0.0.1:0")
    for words in [
        (*serve, "--secret-file"),
        ("token", "--user", "ada", "--space", "test", "--secret-file"),
        (*serve, "--nats", "nats://127.0.0.1:0", "--nats-password-file"),
        ("export", "ws://127.0.0.1:0/test", "--token-file"),
    ]:
        errors = cli(*words, file, status=1, cwd=tmp_path).stderr
        assert f"{file}: line 1" in errors
        assert "save the file as plain text in UTF-8" in errors
        assert ("--new-secret" in errors) == ("--secret-file" in words)
