"""What a released server makes of a client's messages, by the decoder that its release keeps."""

import runpy

from released_support import fact
from wire import BATCH, FIRST_OPTIONAL, FIRST_PART, GOODBYE, HELLO, LAST_PART, PING, SCRIPT_ERROR

GROUP, HOLDING, REQUEST = 8, 9, 10
LAST_DEFINITION = 4
CREATOR = ("operation", 9)


class Reception:
    """One client's messages. It skips what the protocol lets a later client add, and raises on
    whatever needs a feature. `facts` is what was asked for, without numbering or packing."""

    def __init__(self, release, messages):
        # tests/sync/decoder.py follows the protocol as it grows, so it would let a break pass.
        self._frozen = runpy.run_path(str(release / "decoder.py"))
        self._decoder = self._frozen["Decoder"]()
        self._parts = b""
        self.facts = set()
        for data in messages:
            self._message(data)

    def _message(self, data):
        kind, reader = data[0], self._frozen["Reader"](data[1:])
        if FIRST_PART <= kind <= LAST_PART:
            self._parts = (b"" if kind == FIRST_PART else self._parts) + data[1:]
            if kind == LAST_PART:
                self._message(self._parts)
        elif kind == BATCH:
            self._batch(reader)
        elif kind < FIRST_OPTIONAL:
            assert kind == GOODBYE or HELLO <= kind <= SCRIPT_ERROR, f"a message of kind {kind}"
            self._plain(kind, reader.fields(self._frozen["PLAIN_MESSAGES"][kind]))

    def _plain(self, kind, fields):
        if kind == HELLO:
            oldest, _, _, token, _, flags, name = fields
            self.facts.add(fact("hello", oldest, token, flags & 3, name))
        elif kind != PING:
            self.facts.add(fact("message", kind, *fields))

    def _batch(self, reader):
        number, lag, era, is_muted = reader.fields("number number number flag")
        assert 0 < lag <= number, f"batch {number} has a lag of {lag}"
        self._decoder.reset()
        while reader.more():
            kind, fields = reader.fixed(1), self._frozen["Reader"](reader.block())
            self._decoder.previous = (0, 0)
            self.facts.update(fact(era, is_muted, *each) for each in self._record(kind, fields))

    def _record(self, kind, reader):
        if kind == GROUP:
            yield from self._group(reader)
        elif kind == HOLDING:
            yield "holding", self._decoder.reference(reader), *reader.fields("number number")
        elif kind == REQUEST:
            yield "request", *reader.fields(self._frozen["PLAIN_RECORDS"][kind])
        elif 0 < kind <= LAST_DEFINITION:
            self._decoder.define(kind, reader)
        else:
            assert kind >= FIRST_OPTIONAL, f"a record of kind {kind}"

    def _group(self, reader):
        flags = reader.number()
        assert flags < 8, f"a group with the flags {flags}"
        if flags & 4:
            self._decoder.reference(reader)
        yield from self._decoder.operations(reader)
        assert CREATOR not in self._decoder.seen, "a group names a creator"
