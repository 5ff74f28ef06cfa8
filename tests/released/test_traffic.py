"""A release's clients work with today's server, and its server with today's client."""

import collections
import contextlib

import pytest
import story
import wire
from guest import Guest
from reception import Reception
from released_support import decoder, each_release, read_json, serve
from wire import BATCH, FIRST_PART, GOODBYE, HELLO, LAST_PART, TOKEN, Caller, Hearing, numbers

MOST_BYTES = 1 << 20

each_age = pytest.mark.parametrize("is_grown", [False, True], ids=["as recorded", "grown"])


def traffic(release, is_grown, way):
    """The recording. If grown, messages that go `way` are as a later version might send them."""
    for entry in wire.read_traffic(release):
        if is_grown and entry.way == way:
            if entry.data[0] not in (HELLO, wire.PART, LAST_PART):
                yield entry._replace(data=wire.LATER_MESSAGE)
            yield entry._replace(data=wire.grow(entry.data))
        else:
            yield entry


def sent_by(peer, entries):
    return [entry.data for entry in entries if (entry.peer, entry.way) == (peer, "up")]


class Replay(contextlib.ExitStack):
    """Sends recorded messages to a server, and waits for each outcome as the client did.

    A server draws its eras at random, so each batch gets the era that stands for its own.
    """

    def __init__(self, server):
        super().__init__()
        self.server = server
        self.recorded = collections.defaultdict(Hearing)
        self.live = collections.defaultdict(Hearing)
        self.callers = {}
        self.batch = 0
        self.spilt = b""

    def take(self, entry):
        if entry.way == "down":
            self.recorded[entry.peer].message(entry.data)
        elif entry.way == "cut":
            self.callers[entry.peer].link.close()
        elif entry.data[0] == HELLO:
            caller = self.enter_context(Caller(self.server, self.live[entry.peer]))
            self.callers[entry.peer] = caller
            caller.greet(entry.data)
        else:
            self.send(self.callers[entry.peer], entry)

    def send(self, caller, entry):
        data, kind = entry.data, entry.data[0]
        if kind in (BATCH, FIRST_PART):
            start = 1 if kind == BATCH else 2
            reader = decoder.Reader(data[start:])
            self.batch, lag, era = reader.fields("number number number")
            header = numbers(self.batch, lag, self.live_era(entry.peer, era))
            data = data[:start] + header + data[start + reader.at :]
        if kind <= LAST_PART:
            # A longer era pushes bytes of a full part into the next.
            data = data[:1] + self.spilt + data[1:]
            data, self.spilt = data[:MOST_BYTES], data[MOST_BYTES:]
        caller.send(data)
        if kind in (BATCH, LAST_PART):
            caller.read_until(lambda hearing: hearing.answered >= self.batch)
        elif kind == GOODBYE:
            caller.read_until(lambda hearing: hearing.has_ended)
        elif kind == TOKEN:
            role = caller.hearing.peers[caller.hearing.peer][0]
            caller.read_until(lambda hearing: hearing.peers[hearing.peer][0] != role)

    def live_era(self, peer, era):
        if era == 0:
            return 0
        index = list(dict.fromkeys(self.recorded[peer].eras)).index(era)
        self.callers[peer].read_until(lambda hearing: len(set(hearing.eras)) > index)
        return list(dict.fromkeys(self.live[peer].eras))[index]


@each_release
@each_age
def test_the_server_understands_a_released_client(release, is_grown):
    with serve(release) as server, Replay(server) as replay:
        for entry in traffic(release, is_grown, "up"):
            replay.take(entry)
    for peer in ("host", "guest"):
        assert replay.live[peer].facts() == replay.recorded[peer].facts()


@each_release
@each_age
def test_the_client_understands_a_released_server(release, is_grown):
    entries = [entry for entry in traffic(release, is_grown, "down") if entry.peer == "guest"]
    with wire.Playback() as server:
        guest = Guest(release, server.url)
        with contextlib.closing(guest.world):
            for step, expected in read_json(release / "guest-views.json").items():
                server.play(entry for entry in entries if entry.step == step)
                assert guest.take(step) == expected, f"after the step {step}"
    recorded = Reception(release, sent_by("guest", entries))
    assert Reception(release, server.received).facts == recorded.facts


@each_release
def test_a_released_server_can_read_all_that_the_client_sends(release):
    """The guest makes few kinds of edit. The story's other clients make the rest."""
    entries, _, _ = story.tell(release)
    for peer in {entry.peer for entry in entries}:
        assert Reception(release, sent_by(peer, entries)).facts


@each_release
def test_a_client_may_add_what_a_released_server_skips(release):
    plain, grown = (sent_by("host", traffic(release, each, "up")) for each in (False, True))
    assert Reception(release, grown).facts == Reception(release, plain).facts


def batch_with(kind, *fields):
    return numbers(BATCH, 1, 1, 0, 0, kind, len(fields), *fields)


@each_release
@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (numbers(14), "a message of kind 14"),
        (batch_with(11), "a record of kind 11"),
        (batch_with(8, 8), "the flags 8"),
        (batch_with(8, 0, 9, 1), "names a creator"),
        (batch_with(2, *bytes(12)) + numbers(8, 3, 0, 13, 2), "^$"),
        (numbers(BATCH, 1, 1, 0, 0, 0, 8, 1, 0), "cut short"),
    ],
    ids=["message", "record", "group flag", "effect", "operation", "field in the header"],
)
def test_a_client_may_not_add_what_needs_a_feature(release, data, complaint):
    with pytest.raises(AssertionError, match=complaint):
        Reception(release, [data])
