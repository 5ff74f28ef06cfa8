"""Loopback stand-ins: a bare WebSocket client, proxies that cut or record, and a canned server."""

import collections
import contextlib
import itertools
import math
import select
import socket
import struct
import threading
import time

BINARY, TEXT, CLOSE, PING, PONG = 2, 1, 8, 9, 10

# A hello: version 2, no token, a session's 16 bytes, no flags, name or interest.
HELLO = bytes([8, 2, 0, *range(1, 17), 0, 0, 0])


def read_exactly(link, count):
    data = bytearray()
    while len(data) < count:
        piece = link.recv(count - len(data))
        if not piece:
            raise ConnectionError("closed")
        data += piece
    return bytes(data)


def read_head(link):
    head = b""
    while not head.endswith(b"\r\n\r\n"):
        head += read_exactly(link, 1)
    return head


def read_frame(link):
    """Gives a frame's header and its payload, as they travelled."""
    header = read_exactly(link, 2)
    length = header[1] & 127
    if length >= 126:
        header += read_exactly(link, 2 if length == 126 else 8)
        length = int.from_bytes(header[2:], "big")
    header += read_exactly(link, 4 if header[1] & 128 else 0)
    return header, read_exactly(link, length)


def frame(payload, opcode=BINARY, *, final=True, masked=True):
    """A mask of zeros leaves the payload as it is."""
    first, mask = opcode | (128 if final else 0), 128 if masked else 0
    if len(payload) < 126:
        header = struct.pack("!BB", first, mask | len(payload))
    elif len(payload) < 65536:
        header = struct.pack("!BBH", first, mask | 126, len(payload))
    else:
        header = struct.pack("!BBQ", first, mask | 127, len(payload))
    return header + bytes(4 if masked else 0) + payload


class BareClient(contextlib.AbstractContextManager):
    """Asks a server for a WebSocket. `status` is its answer."""

    def __init__(self, server, path="/test", protocol="syntity", **headers):
        self.link = socket.create_connection(("127.0.0.1", server.port), timeout=30)
        headers = {
            "Host": f"127.0.0.1:{server.port}",
            "Connection": "Upgrade",
            "Upgrade": "websocket",
            "Sec-WebSocket-Version": "13",
            "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
            "Sec-WebSocket-Protocol": protocol,
        } | headers
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self.link.sendall(f"GET {path} HTTP/1.1\r\n{lines}\r\n".encode())
        self.status = int(read_head(self.link).split()[1])

    def farewell(self):
        """Reads up to the close, and gives its code and all that came before."""
        said = b""
        while True:
            header, payload = read_frame(self.link)
            if header[0] & 15 == CLOSE:
                return int.from_bytes(payload[:2], "big"), said
            said += payload

    def __exit__(self, *details):
        self.link.close()


class Listener(contextlib.AbstractContextManager):
    """Calls `handle` with each connection, on a thread of its own."""

    def __init__(self, handle):
        self._handle = handle
        self._socket = socket.create_server(("127.0.0.1", 0))
        self._links = []
        self._threads = []
        self.port = self._socket.getsockname()[1]
        self.url = f"ws://127.0.0.1:{self.port}/test"
        self.accepted = 0
        self._acceptor = threading.Thread(target=self._accept)
        self._acceptor.start()

    def cut(self):
        """Ends every connection."""
        for link in list(self._links):
            with contextlib.suppress(OSError):
                link.shutdown(socket.SHUT_RDWR)

    def __exit__(self, *details):
        self._socket.shutdown(socket.SHUT_RDWR)
        self._acceptor.join()
        self.cut()
        for thread in self._threads:
            thread.join()
        self._socket.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                link, _ = self._socket.accept()
                link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._links.append(link)
                self.accepted += 1
                self._threads.append(threading.Thread(target=self._serve, args=(link,)))
                self._threads[-1].start()

    def _serve(self, link):
        with link, contextlib.suppress(OSError):
            self._handle(link)


class Proxy(Listener):
    """Stands between peers and a server, a WebSocket frame at a time.

    `frames_left` frames pass, either way, and the next is dropped with the connection. Nothing
    passes while `silent`, and connections are dropped at once while `down`. A frame longer than
    `longest_frame` ends the connection, and `seconds_per_megabyte` slows every frame.
    """

    def __init__(self, server):
        self.server = server
        self.frames_left = None
        self.silent = False
        self.down = False
        self.longest_frame = math.inf
        self.seconds_per_megabyte = 0
        super().__init__(self._relay)

    def _relay(self, peer):
        if self.down:
            return
        with socket.create_connection(("127.0.0.1", self.server.port)) as upstream:
            upstream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            upstream.sendall(read_head(peer))
            peer.sendall(read_head(upstream))
            while True:
                source = select.select([upstream, peer], [], [])[0][0]
                header, payload = read_frame(source)
                self._note(source, header, payload)
                data = header + payload
                if len(data) > self.longest_frame:
                    return
                if self.seconds_per_megabyte:
                    time.sleep(len(data) / 1e6 * self.seconds_per_megabyte)
                if self.frames_left is not None:
                    self.frames_left = self.frames_left - 1 if self.frames_left else None
                    if self.frames_left is None:
                        return
                if not self.silent:
                    (upstream if source is peer else peer).sendall(data)

    def _note(self, source, header, payload):
        pass


class Recorder(Proxy):
    """A proxy that keeps the payloads, unmasked. Only a peer masks its frames."""

    def __init__(self, server):
        self._streams = collections.defaultdict(bytes)
        super().__init__(server)

    def heard(self):
        """All that the server has sent, over every connection."""
        return self._joined(from_peer=False)

    def said(self):
        """All that the peers have sent."""
        return self._joined(from_peer=True)

    def _joined(self, from_peer):
        return b"".join(data for key, data in list(self._streams.items()) if key[1] == from_peer)

    def _note(self, source, header, payload):
        is_masked = bool(header[1] & 128)
        if is_masked:
            payload = bytes(a ^ b for a, b in zip(payload, itertools.cycle(header[-4:])))
        self._streams[source, is_masked] += payload


class Tunnel(Listener):
    """An HTTP proxy that takes every CONNECT to one server. `targets` is what was asked for."""

    def __init__(self, server):
        self._server = server
        self.targets = []
        super().__init__(self._relay)

    def _relay(self, peer):
        self.targets.append(read_head(peer).decode().split()[:2])
        with socket.create_connection(("127.0.0.1", self._server.port)) as upstream:
            peer.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            while True:
                source = select.select([peer, upstream], [], [])[0][0]
                if not (data := source.recv(65536)):
                    return
                (upstream if source is peer else peer).sendall(data)


def canned(answer):
    """A server that reads a request and sends `answer`, or `answer(request)`."""

    def handle(link):
        request = read_head(link)
        link.sendall(answer(request) if callable(answer) else answer)
        while link.recv(65536):
            pass

    return Listener(handle)
