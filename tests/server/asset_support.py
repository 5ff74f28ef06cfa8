"""A server's assets, over plain HTTP."""

import contextlib
import hashlib
import http.client
import json
import os
import socket
from pathlib import Path

from server_support import eventually, metric


def uri_of(data):
    return f"asset:{hashlib.sha256(data).hexdigest()}"


def path_of(uri, space="test"):
    return f"/{space}/assets/{uri.removeprefix('asset:')}"


def ask(server, method, path, body=None, token=None, **headers):
    """Gives the response, with its body as `data`. A header is named with _ for -."""
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port, 60)) as link:
        link.request(method, path, body, headers)
        response = link.getresponse()
        response.data = response.read()
        return response


def described(response):
    assert response.status == 200, response.data
    return json.loads(response.data)


def upload(server, data, dependencies=(), space="test", **options):
    uri = uri_of(data)
    described(ask(server, "PUT", path_of(uri, space), data, **options))
    if dependencies:
        described(ask(server, "POST", path_of(uri, space), "\n".join(dependencies), **options))
    return uri


def has(server, uri, space="test"):
    status = ask(server, "HEAD", path_of(uri, space)).status
    assert status in (200, 404)
    return status == 200


def open_request(server, method, path, *headers):
    link = socket.create_connection(("127.0.0.1", server.port), 30)
    link.sendall(
        "\r\n".join([f"{method} {path} HTTP/1.1", "Host: localhost", *headers, "\r\n"]).encode()
    )
    return link


def files_of(server):
    top = server.data / "assets"
    found = [Path(folder, name) for folder, _, names in os.walk(top) for name in names]
    return sorted(path.relative_to(top).as_posix() for path in found)


def await_sweeps(server, *worlds, count=1):
    """Waits until so many have run from start to end."""
    wanted = metric(server, "asset_sweeps_total") + count + 1
    eventually(lambda: metric(server, "asset_sweeps_total") >= wanted, *worlds)
