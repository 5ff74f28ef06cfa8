"""Version 1 of the protocol as a released peer reads it, and the two ends of a replay."""

import base64
import collections
import hashlib
import queue
import re
import zlib

from released_support import SPACE, decoder, fact, loopback, read_lines

FIRST_PART, PART, LAST_PART, GOODBYE = 1, 2, 3, 4
HELLO, BATCH, PING, TOKEN, READY, SCRIPT_ERROR = 8, 9, 10, 11, 12, 13
WELCOME, FRAME, PONG, BEHIND = 16, 17, 18, 19
FIRST_OPTIONAL = 64

#: These stand for what a later version may add.
LATER_MESSAGE = bytes([255, 1, 2, 3])
LATER_RECORD = bytes([255, 2, 7, 7])
LATER_FIELDS = bytes([0xFF, 0x01, 0x00])

#: `way` is "up" to the server, "down" from it, or "cut" where the connection broke.
Entry = collections.namedtuple("Entry", "step peer way data")


def spell_bytes(data):
    """Hexadecimal digits, unless there would be thousands."""
    return (
        data.hex() if len(data) < 2000 else "z" + base64.b64encode(zlib.compress(data, 9)).decode()
    )


def read_bytes(text):
    return zlib.decompress(base64.b64decode(text[1:])) if text[:1] == "z" else bytes.fromhex(text)


def read_traffic(release):
    rows = ([*line.split(), ""] for line in read_lines(release / "traffic.txt"))
    return [Entry(*row[:3], read_bytes(row[3])) for row in rows]


def numbers(*values):
    out = bytearray()
    for value in values:
        rest = value
        while rest >= 128:
            out.append(rest & 127 | 128)
            rest >>= 7
        out.append(rest)
    return bytes(out)


def grow_records(data):
    """Adds unknown records, and further fields to each record that does not end in a list."""
    grown, reader = LATER_RECORD, decoder.Reader(data)
    while reader.more():
        kind, fields = reader.fixed(1), reader.block()
        fields += b"" if kind in (4, 8, 16, 24) else LATER_FIELDS
        grown += numbers(kind, len(fields)) + fields
    return grown + LATER_RECORD


def grow(data):
    """A message with additions wherever the protocol allows them. Parts stay as they are."""
    headers = {BATCH: "number number number flag", WELCOME: "number " * 8, FRAME: ""}
    if data[0] not in headers:
        return data if data[0] <= LAST_PART else data + LATER_FIELDS
    reader = decoder.Reader(data[1:])
    reader.fields(headers[data[0]])
    return data[: 1 + reader.at] + grow_records(data[1 + reader.at :])


def without_features(hello):
    """A HELLO that offers only version 1, so that a later server answers as the first did."""
    reader = decoder.Reader(hello[1:])
    oldest, _, _ = reader.fields("number number number")
    return numbers(HELLO, oldest, 1, 0) + hello[1 + reader.at :]


def read_message(link):
    """The next binary message of a WebSocket, without its mask."""
    data = b""
    while True:
        header, payload = loopback.read_frame(link)
        if header[0] & 15 == loopback.CLOSE:
            raise ConnectionError("closed")
        if header[0] & 15 in (loopback.PING, loopback.PONG):
            continue
        if header[1] & 128:
            mask = (header[-4:] * (len(payload) // 4 + 1))[: len(payload)]
            unmasked = int.from_bytes(payload, "big") ^ int.from_bytes(mask, "big")
            payload = unmasked.to_bytes(len(payload), "big")
        data += payload
        if header[0] & 128:
            return data


class Hearing(decoder.Decoder):
    """What a server has told one peer. It skips all that the protocol lets a later one add."""

    def __init__(self):
        super().__init__()
        self.welcomes = self.answered = self.peer = 0
        self.has_ended = False
        self.eras, self.events = [], []
        self.peers, self.holders, self.types, self.script_errors = {}, {}, {}, {}

    def message(self, data):
        kind, reader = data[0], decoder.Reader(data[1:])
        if kind <= LAST_PART:
            super().message(data)
        elif kind == WELCOME:
            version, features, self.peer, _, self.answered, *_ = reader.fields("number " * 8)
            assert (version, features) == (1, 0), "the server chose what was not offered"
            self.welcomes += 1
            self.peers, self.holders, self.types, self.script_errors = {}, {}, {}, {}
            self.records(reader)
        elif kind == FRAME:
            self.records(reader)
        elif kind == GOODBYE:
            self.has_ended = True
            self.events.append(fact("goodbye", *reader.fields("number flag")))
        else:
            assert kind in (PONG, BEHIND) or kind >= FIRST_OPTIONAL, f"a message of kind {kind}"

    def records(self, reader):
        while reader.more():
            kind, fields = reader.fixed(1), decoder.Reader(reader.block())
            self.previous = (0, 0)
            if kind < FIRST_OPTIONAL:
                (self.define if kind <= 4 else self.record)(kind, fields)

    def record(self, kind, reader):
        if kind == 17:
            entity, type_id, peer = reader.fields("id number number")
            self.holders[f"{entity:032x}", type_id] = peer
        elif kind == 18:
            type_id, key = reader.fields("number number")
            self.types[type_id, key] = reader.text() if key == 65535 else reader.number()
        elif kind == 19:
            self.eras.append(reader.number())
        elif kind == 24:
            self.answer(reader)
        elif kind == 25:
            peer, role, flags, user, name = reader.fields("number number number text text")
            self.peers[peer] = [role, flags & 3, user, name]
        elif kind == 26:
            self.peers.pop(reader.number())
        elif kind == 27:
            sender, _, entity, name, text = reader.fields("number number id text text")
            self.events.append(fact("message", sender, f"{entity:032x}", name, text))
        elif kind == 29:
            runner, _, entity, *rest = reader.fields("number number id number number text")
            self.script_errors[f"{entity:032x}"] = [runner, *rest]
        else:
            assert kind in (16, 28), f"a record of kind {kind}"
            super().record(kind, reader)

    def answer(self, reader):
        batch, _ = reader.fields("number flag")
        self.answered = max(self.answered, batch)
        while reader.more():
            refusal = fact("refusal", batch, *reader.fields("number number id text")[:2])
            if refusal not in self.events:  # A snapshot repeats them.
                self.events.append(refusal)

    def facts(self):
        """Its view of the space, and what happened to it, without wording, times or packing."""
        facts = [fact("self", self.peer, self.answered)]
        facts += [fact("peer", peer, *rest) for peer, rest in self.peers.items()]
        facts += [fact("type", *key, value) for key, value in self.types.items() if value]
        facts += [fact("error", entity, *rest) for entity, rest in self.script_errors.items()]
        for number, entity in self.entities.items():
            name = f"{number:032x}"
            parent = entity["parent"] and f"{entity['parent']:032x}"
            facts.append(fact(name, entity["name"], parent, entity["is_session"]))
            facts += [fact("holder", *k, v) for k, v in self.holders.items() if v and k[0] == name]
            for identity, each in entity["components"].items():
                facts.append(fact(name, each["number"], *identity, each["name"]))
                facts += [fact(name, each["number"], *value) for value in each["values"].items()]
        return sorted(facts) + self.events


class Caller(loopback.BareClient):
    """A connection to a real server, which sends the bytes that it is given."""

    def __init__(self, server, hearing=None):
        super().__init__(server, f"/{SPACE}")
        assert self.status == 101
        self.hearing = hearing or Hearing()

    def send(self, data):
        self.link.sendall(loopback.frame(data))

    def read_until(self, condition):
        while not condition(self.hearing) and not self.hearing.has_ended:
            self.hearing.message(read_message(self.link))

    def greet(self, hello):
        before = self.hearing.welcomes
        self.send(hello)
        self.read_until(lambda hearing: hearing.welcomes > before)


class Playback(loopback.Listener):
    """A mock server. It sends the "down" entries that it is given, and at an "up" entry waits for
    the client to send a message of that kind. Pings, which go by the clock, are not waited for.
    `received` has every message that it read."""

    def __init__(self):
        self.received = []
        self._entries = queue.SimpleQueue()
        super().__init__(self._play)
        self.url = f"ws://127.0.0.1:{self.port}/{SPACE}"

    def play(self, entries):
        for entry in entries:
            self._entries.put(entry)

    def __exit__(self, *details):
        self.play([Entry("", "", "cut", b"")] * self.accepted)
        super().__exit__(*details)

    def _play(self, link):
        key = re.search(rb"(?i)sec-websocket-key: *(\S+)", loopback.read_head(link))[1]
        proof = hashlib.sha1(key + b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11").digest()
        link.sendall(
            b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Protocol: syntity\r\nSec-WebSocket-Accept: %s\r\n\r\n"
            % base64.b64encode(proof)
        )
        unclaimed = collections.Counter()
        while (entry := self._entries.get()).way != "cut":
            if entry.way == "down":
                link.sendall(loopback.frame(entry.data, masked=False))
            elif (kind := self._awaited(entry.data)) is not None:
                while not unclaimed[kind]:
                    self.received.append(read_message(link))
                    unclaimed[self._awaited(self.received[-1])] += 1
                unclaimed[kind] -= 1

    @staticmethod
    def _awaited(data):
        """Only batches are long enough to come in parts."""
        return {FIRST_PART: None, PART: None, LAST_PART: BATCH, PING: None}.get(data[0], data[0])
