"""Uploading and downloading assets over HTTP, in files and in S3."""

import contextlib
import hashlib
import hmac
import http.client
import os
import random
import re
import resource
import signal
import socket
import ssl
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from asset_support import ask, described, files_of, has, open_request, path_of, upload, uri_of
from cluster_support import Nats, find_nats
from s3_support import KEY_ID, SECRET_KEY, Minio, find_minio
from server_support import SECRET, add_note, cli, eventually, make_certificate, metric, sign

DATA = random.Random(1).randbytes(700_000)
URI = uri_of(DATA)
PATH = path_of(URI)
UNKNOWN = "application/octet-stream"

needs_nats = pytest.mark.skipif(not find_nats(), reason="nats-server is missing")


def read_to_end(link):
    with link, link.makefile("rb") as stream:
        return stream.read()


@pytest.mark.threads
def test_bytes_of_any_length_come_back_and_outlast_the_server(serve_assets):
    server = serve_assets()
    samples = [DATA[:length] for length in (0, 1, 65536, 131071, 131072, 131073, len(DATA))]
    with ThreadPoolExecutor(4) as pool:
        uris = list(pool.map(lambda data: upload(server, data), samples))
    assert metric(server, "asset_received_bytes_total") == sum(map(len, samples))
    server.restart()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda uri: ask(server, "GET", path_of(uri)).data, uris)) == samples
    assert metric(server, "asset_sent_bytes_total") == sum(map(len, samples))
    assert metric(server, "space_loads_total") == 0
    assert not has(server, URI, "Test")


def test_a_description_has_the_first_media_type_and_all_dependencies(serve_assets):
    server = serve_assets()
    others = sorted(uri_of(bytes([number])) for number in range(3))
    assert ask(server, "POST", PATH, others[0]).status == 404
    assert ask(server, "GET", f"{PATH}/info").status == 404
    assert server.stored() == []

    def put(**headers):
        return described(ask(server, "PUT", PATH, DATA, **headers))["mediaType"]

    assert put() == UNKNOWN
    assert put(Content_Type="model/gltf+json; charset=utf-8") == "model/gltf+json; charset=utf-8"
    described(ask(server, "POST", PATH, f"{others[2]}\r\n{others[1]}\r\n"))
    described(ask(server, "POST", PATH, f"{others[1]}\n{others[0]}\n{others[0]}"))
    assert put(Content_Type="text/html") == "model/gltf+json; charset=utf-8"
    expected = {
        "size": len(DATA),
        "mediaType": "model/gltf+json; charset=utf-8",
        "dependencies": others,
        "query": "",
    }
    assert described(ask(server, "GET", f"{PATH}/info")) == expected
    assert described(ask(server, "POST", PATH, "")) == expected

    many = [uri_of(str(number).encode()) for number in range(9998)]
    assert ask(server, "POST", PATH, "\n".join(many)).status == 413
    assert len(described(ask(server, "POST", PATH, "\n".join(many[1:])))["dependencies"]) == 10000


def test_ranges_and_validators(serve_assets):
    server = serve_assets()
    upload(server, DATA, Content_Type="video/mp4")
    size, tag = len(DATA), f'"{URI[6:]}"'
    for text, first, end in [
        ("0-0", 0, 1),
        ("5-300000", 5, 300001),
        ("699990-", 699990, size),
        ("699990-9999999", 699990, size),
        ("-7", size - 7, size),
        ("-9999999", 0, size),
    ]:
        part = ask(server, "GET", PATH, Range=f"bytes={text}", If_Range=tag)
        assert (part.status, part.data) == (206, DATA[first:end])
        assert part.headers["Content-Range"] == f"bytes {first}-{end - 1}/{size}"
    for text in ("bytes=700000-", "bytes=-0"):
        refusal = ask(server, "GET", PATH, Range=text)
        assert (refusal.status, refusal.headers["Content-Range"]) == (416, f"bytes */{size}")
    ignored = [{"Range": text} for text in ("bytes=9-1", "bytes=0-1,4-5", "bytes=-", "lines=1-2")]
    for headers in [*ignored, {"Range": "bytes=0-0", "If-Range": '"other"'}]:
        whole = ask(server, "GET", PATH, **headers)
        assert (whole.status, whole.data) == (200, DATA)
    assert ask(server, "GET", PATH, If_None_Match=f'"other", W/{tag}').status == 304
    assert ask(server, "GET", path_of(uri_of(b"")), If_None_Match="*").status == 404
    head = ask(server, "HEAD", PATH).headers
    assert (head["Content-Length"], head["ETag"]) == (str(size), tag)
    assert head["Content-Type"] == "video/mp4"
    assert head["Cache-Control"] == "private, max-age=31536000, immutable"


def test_a_browser_is_told_no_type_that_it_would_run(server):
    kept = ["image/svg+xml", "model/gltf-binary", "application/json", "text/plain; charset=utf-8"]
    hidden = ["text/html", "Text/JavaScript", "text/css", "application/wasm", "application/json5"]
    for media_type in kept + hidden:
        path = path_of(upload(server, media_type.encode(), Content_Type=media_type))
        headers = ask(server, "GET", path).headers
        assert headers["Content-Type"] == (media_type if media_type in kept else UNKNOWN)
        assert headers["Content-Security-Policy"] == "sandbox; default-src 'none'"
        assert headers["Content-Disposition"] == "attachment"
        assert headers["X-Content-Type-Options"] == "nosniff"
        assert described(ask(server, "GET", f"{path}/info"))["mediaType"] == media_type


def test_pages_of_admitted_origins_may_transfer(serve):
    server = serve("--allow-origin", "https://app.example", secret=True)
    page = {"Origin": "https://app.example"}
    preflight = ask(server, "OPTIONS", PATH, **page)
    assert preflight.status == 200
    assert "PUT" in preflight.headers["Access-Control-Allow-Methods"]
    assert "Authorization, Content-Type, Range" in preflight.headers["Access-Control-Allow-Headers"]
    answers = [
        ask(server, "GET", PATH, **page),
        ask(server, "PUT", PATH, DATA, sign(), **page),
        ask(server, "GET", PATH, token=sign(), **page),
    ]
    assert [each.status for each in answers] == [401, 200, 200]
    assert {each.headers["Access-Control-Allow-Origin"] for each in answers} == {page["Origin"]}
    stranger = ask(server, "GET", PATH, token=sign(), Origin="https://other.example")
    assert (stranger.status, stranger.headers["Access-Control-Allow-Origin"]) == (403, None)


def test_each_request_needs_a_token_for_the_space_and_an_upload_the_write_role(serve):
    server = serve(secret=True)
    for method, body in [("PUT", DATA), ("POST", "")]:
        for token in (None, sign(space="other"), sign(exp=1), sign(secret="x" * 32)):
            assert ask(server, method, PATH, body, token).status == 401
        for role in ("read", "visit"):
            refusal = ask(server, method, PATH, body, sign(role=role))
            assert (refusal.status, b"write role" in refusal.data) == (403, True)
    assert files_of(server) == []
    upload(server, DATA, token=sign())
    for path in (PATH, f"{PATH}/info"):
        assert ask(server, "GET", path, token=sign(role="read")).status == 200
        assert ask(server, "GET", path, token=sign(space="other")).status == 401
    assert ask(server, "GET", path_of(URI, "other"), token=sign(space="*")).status == 404
    admin = sign(space="*", role="admin")
    for path in ("/test/assets", "/test/assets/", "/test/assets/info", PATH[:-1], "/metrics"):
        assert URI[6:20].encode() not in ask(server, "GET", path, token=admin).data


def test_a_signed_url_fetches_one_asset_and_does_nothing_else(serve):
    server = serve(secret=True)
    other = path_of(upload(server, b"other", token=sign()))
    for space in ("test", "second"):
        upload(server, DATA, space=space, token=sign(space=space))
    query = described(ask(server, "GET", f"{PATH}/info", token=sign(role="read")))["query"]

    def signed(expires):
        lines = f"{URI}\ntest\n{expires}\n".encode()
        return f"expires={expires}&signature={hmac.digest(SECRET.encode(), lines, 'sha256').hex()}"

    expires = int(re.match(r"expires=(\d+)", query)[1])
    assert query == signed(expires)
    assert expires % 86400 == 0
    assert 86300 < expires - time.time() <= 2 * 86400
    fetched = ask(server, "GET", f"{PATH}?{query}")
    assert fetched.data == DATA
    age = re.fullmatch(r"public, max-age=(\d+), immutable", fetched.headers["Cache-Control"])[1]
    assert abs(time.time() + int(age) - expires) < 60
    for path in (other, f"{PATH}/info", path_of(URI, "second")):
        assert ask(server, "GET", f"{path}?{query}").status == 401
    for method, body in [("PUT", DATA), ("POST", "")]:
        assert ask(server, method, f"{PATH}?{query}", body).status == 401
    for wrong in (query.replace(str(expires), str(expires + 1)), query[:-1], query.split("&")[1]):
        assert ask(server, "GET", f"{PATH}?{wrong}").status == 401
    late = ask(server, "GET", f"{PATH}?{signed(int(time.time()) - 5)}")
    assert (late.status, b"has expired" in late.data) == (401, True)


def test_bad_requests_get_their_cause_and_store_nothing(serve):
    server = serve("--max-asset", len(DATA) - 1)
    small = path_of(uri_of(b"x"))
    for method, path, body, headers, status, cause in [
        ("PUT", PATH, DATA, {}, 413, "--max-asset"),
        ("POST", f"{PATH}?size={len(DATA)}", "", {}, 413, "--max-asset"),
        ("POST", f"{PATH}?size={len(DATA) - 1}", "", {}, 404, URI),
        ("POST", f"{PATH}?size=much", "", {}, 400, "number of bytes"),
        ("POST", PATH, "wall.png", {}, 400, '"wall.png" is no asset'),
        ("POST", PATH, f"{URI}\n" * 10200, {}, 413, "10000 dependencies"),
        ("PUT", small, iter([b"x"]), {}, 411, "Content-Length"),
        ("PUT", small, b"x", {"Content-Type": "image/png, text/html"}, 400, "media type"),
        ("PUT", small, b"x", {"Content-Type": "image/" + "x" * 122}, 400, "media type"),
        ("PUT", small.upper().replace("/ASSETS", "/assets"), b"x", {}, 400, "lower-case"),
        ("PUT", path_of(URI, ".hidden"), b"x", {}, 400, "space"),
        ("PUT", f"{small}/info", b"x", {}, 405, "takes GET"),
        ("DELETE", small, None, {}, 405, "takes GET"),
    ]:
        answer = ask(server, method, path, body, **headers)
        assert (answer.status, cause in answer.data.decode()) == (status, True), answer.data
    assert not (server.data / "assets").exists()


def test_wrong_bytes_never_get_a_name(serve_assets):
    server = serve_assets()
    wrong = [DATA[:-1] + bytes([DATA[-1] ^ 1]), DATA[:-1], DATA + b"x", b""]
    for data in wrong:
        refusal = ask(server, "PUT", PATH, data)
        assert (refusal.status, uri_of(data)[6:] in refusal.data.decode()) == (400, True)
        assert server.stored() == []
    upload(server, DATA)
    assert ask(server, "PUT", PATH, wrong[0]).status == 400
    assert ask(server, "GET", PATH).data == DATA


@pytest.mark.threads
@pytest.mark.parametrize("ending", ["cut", "stop", "kill"])
def test_an_unfinished_upload_leaves_nothing(serve_assets, ending):
    server = serve_assets()
    with open_request(server, "PUT", PATH, f"Content-Length: {len(DATA)}") as link:
        link.sendall(DATA[:-1])
        eventually(lambda: metric(server, "asset_received_bytes_total") == len(DATA) - 1)
        assert not has(server, URI)
        if ending == "stop":
            assert server.stop() == 0
        if ending != "cut":
            server.restart()
    eventually(lambda: metric(server, "asset_transfers") == 0)
    assert server.stored() == []


def test_a_full_disk_refuses_the_upload_and_keeps_nothing(server):
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (300_000, resource.RLIM_INFINITY))
    refusal = ask(server, "PUT", PATH, DATA)
    assert (refusal.status, str(server.data).encode() in refusal.data) == (507, False)
    assert files_of(server) == []
    assert "cannot transfer an asset: cannot write" in server.log
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert has(server, upload(server, DATA))


def test_one_connection_carries_many_requests_also_over_tls(serve, tmp_path):
    certificate, key = make_certificate(tmp_path, "server")
    server = serve("--tls-cert", certificate, "--tls-key", key)
    context = ssl.create_default_context(cafile=certificate)
    link = http.client.HTTPSConnection("127.0.0.1", server.port, timeout=30, context=context)
    sockets = set()
    each_round = [("PUT", DATA, 200), ("POST", URI, 200), ("HEAD", None, 200), ("GET", None, 200)]
    with contextlib.closing(link):
        for method, body, status in [("POST", "", 404), *each_round * 20]:
            link.request(method, PATH, body)
            sockets.add(link.sock)
            response = link.getresponse()
            data = response.read()
            assert response.status == status
    assert (data, len(sockets)) == (DATA, 1)


def test_a_client_that_asks_first_is_invited_or_refused_before_its_body(serve):
    server = serve("--max-asset", 1)
    asking = ["Expect: 100-continue", "Connection: close"]
    with open_request(server, "PUT", PATH, "Content-Length: 2", *asking) as link:
        assert link.recv(12) == b"HTTP/1.1 413"
    link = open_request(server, "PUT", path_of(uri_of(b"x")), "Content-Length: 1", *asking)
    assert link.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
    link.sendall(b"x")
    assert read_to_end(link).startswith(b"HTTP/1.1 200")


@pytest.mark.parametrize(
    "first",
    [
        "GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n",
        "GET /health HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1\r\n\r\nx",
        f"PUT {path_of(uri_of(b'x'))} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1\r\n\r\nx",
        "GET /a HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n",
        "GET /a HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: other\r\n\r\n",
    ],
    ids=["plain", "body", "upload", "refused upgrade", "unknown upgrade"],
)
def test_a_request_that_is_sent_early_ends_its_connection_and_not_the_server(server, first):
    second = "GET /health HTTP/1.1\r\nHost: localhost\r\nContent-Length: 5\r\n\r\nhello"
    link = socket.create_connection(("127.0.0.1", server.port), 5)
    link.sendall((first + second).encode())
    assert len(re.findall(rb"HTTP/1\.\d \d", read_to_end(link))) == 1
    assert ask(server, "GET", "/health").status == 200


def processor_ticks(server):
    fields = Path(f"/proc/{server.pid}/stat").read_text().rpartition(")")[2].split()
    return int(fields[11]) + int(fields[12])


@pytest.mark.parametrize("extra", ["with the request", "later", "half a close"])
def test_a_client_that_sends_and_does_not_read_leaves_the_server_idle(server, extra):
    data = bytes(12_000_000)
    request = f"GET {path_of(upload(server, data))} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
    link = socket.create_connection(("127.0.0.1", server.port), 30)
    link.sendall(request * (2 if extra == "with the request" else 1))
    eventually(lambda: metric(server, "asset_sent_bytes_total") > 0)
    if extra == "later":
        link.sendall(request)
    elif extra == "half a close":
        link.shutdown(socket.SHUT_WR)

    def is_idle():
        before = processor_ticks(server)
        time.sleep(0.5)
        return processor_ticks(server) - before <= 1

    eventually(is_idle, timeout=10)
    assert metric(server, "asset_sent_bytes_total") < len(data)
    with link, http.client.HTTPResponse(link) as response:
        response.begin()
        assert response.read() == data


def peak_bytes(server):
    status = Path(f"/proc/{server.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024


@pytest.mark.skipif("SYNTITY_PROGRAM" in os.environ, reason="a sanitizer keeps what is freed")
def test_500_mb_pass_in_little_memory_and_wait_for_a_slow_reader(serve_assets):
    server = serve_assets()
    block, count = (DATA * 2)[:1_000_000], 500
    digest = hashlib.sha256()
    for _ in range(count):
        digest.update(block)
    path, size = path_of(digest.hexdigest()), len(block) * count
    described(ask(server, "PUT", path, (block for _ in range(count)), Content_Length=size))
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port, 60)) as link:
        link.request("GET", path)
        response = link.getresponse()
        time.sleep(0.5)
        assert metric(server, "asset_sent_bytes_total") < 50e6
        assert all(response.read(len(block)) == block for _ in range(count))
    print(f"the server's peak: {peak_bytes(server) / 1e6:.1f} MB")
    assert peak_bytes(server) < 50e6


# S3 and clusters.


def test_a_store_that_hangs_holds_back_uploads_and_no_space(serve, minio, join):
    server = serve(*minio.arguments("hanging"))
    world = join(server.url())
    size = 200_000_000
    with open_request(server, "PUT", PATH, f"Content-Length: {size}") as link:
        link.sendall(DATA)
        eventually(lambda: metric(server, "asset_received_bytes_total") == len(DATA))
        minio.process.send_signal(signal.SIGSTOP)
        try:
            link.settimeout(1)
            sent = 0
            with contextlib.suppress(TimeoutError):
                while sent < size // 2:
                    sent += link.send(DATA)
            add_note(world, "Saved")
            world.flush(timeout=10)
        finally:
            minio.process.send_signal(signal.SIGCONT)
    assert sent < size // 2
    eventually(lambda: metric(server, "asset_transfers") == 0)
    assert minio.keys("hanging") == []


def test_a_store_that_is_down_fails_assets_and_no_space(serve, join, tmp_path):
    (tmp_path / "key").write_text(f"{KEY_ID}:{SECRET_KEY}")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/bucket"
        server = serve("--s3", url, "--s3-key-file", tmp_path / "key")
        for method, body in [("GET", None), ("POST", ""), ("PUT", DATA)]:
            answer = ask(server, method, PATH, body)
            assert (answer.status, url.encode() in answer.data) == (503, False)
    assert metric(server, "asset_store_failures_total") == 3
    assert f"a request to {url} failed" in server.log
    assert SECRET_KEY not in server.log
    add_note(world := join(server.url()), "Saved")
    world.flush()


@pytest.mark.skipif(not find_minio(), reason="MinIO is missing")
def test_the_certificate_of_a_store_is_verified(serve, tmp_path):
    certificate, key = make_certificate(tmp_path, "store")
    with Minio(certificate, key) as store:
        server = serve(*store.arguments("secure"), "--s3-ca-file", certificate)
        assert ask(server, "GET", path_of(upload(server, DATA))).data == DATA
        doubter = serve(*store.arguments("secure"))
        assert ask(doubter, "GET", PATH).status == 503
        assert "certificate" in doubter.log


def test_a_listing_is_read_past_its_first_page(serve, minio):
    server = serve(*minio.arguments("paged"))
    upload(server, DATA, [uri_of(b"last")])
    (listed,) = [key for key in minio.keys("paged") if "/needs/" in key]
    # These come first, and a server ignores them, since their names are too short.
    minio.copy("paged", listed, [f"{listed[:-16]}{number:015x}" for number in range(1000)])
    assert described(ask(server, "GET", f"{PATH}/info"))["dependencies"] == [uri_of(b"last")]


def test_wrong_settings_stop_the_start_and_show_no_secret(minio, tmp_path):
    def refusal(*words, status=1, **key):
        environment = {name: text for name, text in os.environ.items() if name[:4] != "AWS_"}
        place = ["--listen", "127.0.0.1:0", "--data", tmp_path]
        text = cli("serve", *place, *words, status=status, env=environment | key).stderr
        assert "hush" not in text
        assert SECRET_KEY not in text
        return text

    key = {"AWS_ACCESS_KEY_ID": KEY_ID, "AWS_SECRET_ACCESS_KEY": SECRET_KEY}
    wrong = key | {"AWS_SECRET_ACCESS_KEY": "hush"}
    assert "403 SignatureDoesNotMatch" in refusal("--s3", minio.url, **wrong)
    assert "404 NoSuchBucket" in refusal("--s3", f"{minio.url}2", **key)
    for url in (minio.url.replace("//", "//ada:hush@"), f"{minio.url}/folder", "s3://assets"):
        assert "the URL of a bucket" in refusal("--s3", url, **key)
    assert "--s3-prefix take" in refusal("--s3", minio.url, "--s3-prefix", "..", **key)
    assert "--s3-key-file" in refusal("--s3", minio.url, status=2)
    assert "--s3-region needs --s3" in refusal("--s3-region", "here", status=2)
    (tmp_path / "key").write_text("hush")
    assert "ID:SECRET" in refusal("--s3", minio.url, "--s3-key-file", tmp_path / "key")


@needs_nats
def test_the_servers_of_a_cluster_share_a_bucket_and_one_with_none_says_so(serve, minio):
    with Nats(1) as nats:
        joining = ["--nats", nats.urls]
        one, other = (serve(*joining, *minio.arguments("shared"), secret=True) for _ in range(2))
        bare = serve(*joining)
        query = described(ask(one, "PUT", PATH, DATA, sign()))["query"]
        assert ask(other, "GET", f"{PATH}?{query}").data == DATA
        for method, body in [("POST", ""), ("PUT", DATA), ("GET", None)]:
            refusal = ask(bare, method, PATH, body)
            assert (refusal.status, b"--s3" in refusal.data) == (501, True)
        assert [server.stop() for server in (one, other, bare)] == [0, 0, 0]
