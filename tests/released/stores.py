"""A space as SQLite and NATS hold it: packing it, and putting it back."""

import base64
import gzip
import json
import socket
import tarfile
import zlib

STREAM = "SYNTITY_SPACES"
DATA_FILES = ("lock", "spaces.db", "spaces.db-wal")


def pack_folder(folder, archive):
    """The archive names no user and no time."""
    with gzip.GzipFile(archive, "wb", mtime=0) as file, tarfile.open(fileobj=file, mode="w") as tar:
        for name in DATA_FILES:
            member = tarfile.TarInfo(name)
            member.size = (folder / name).stat().st_size
            with (folder / name).open("rb") as contents:
                tar.addfile(member, contents)


def unpack_folder(release, folder):
    with tarfile.open(release / "data.tar.gz") as tar:
        for member in tar:
            (folder / member.name).write_bytes(tar.extractfile(member).read())
    return folder


def spell_bytes(data):
    """Hexadecimal digits, unless there would be thousands."""
    return (
        data.hex() if len(data) < 2000 else "z" + base64.b64encode(zlib.compress(data, 9)).decode()
    )


def read_bytes(text):
    return zlib.decompress(base64.b64decode(text[1:])) if text[:1] == "z" else bytes.fromhex(text)


def dump_stream(nats):
    stream = nats.stream(STREAM)
    messages = {}
    for place in range(1, stream["state"]["last_seq"] + 1):
        if found := nats.ask(f"STREAM.MSG.GET.{STREAM}", json.dumps({"seq": place})).get("message"):
            messages[place] = [found["subject"], spell_bytes(base64.b64decode(found["data"]))]
    return {"config": stream["config"], "messages": messages}


def restore_stream(nats, dump):
    """Messages name each other by their places, so others hold the places of the deleted ones."""
    assert "error" not in nats.ask(f"STREAM.CREATE.{STREAM}", json.dumps(dump["config"]))
    with socket.create_connection(("127.0.0.1", nats.ports[0]), 30) as link:
        link.sendall(b'CONNECT {"verbose":false}\r\nSUB stored 1\r\n')
        with link.makefile("rb") as lines:
            for place in range(1, max(map(int, dump["messages"])) + 1):
                subject, text = dump["messages"].get(str(place), ["syntity.part.filler", "00"])
                data = read_bytes(text)
                link.sendall(b"PUB %s stored %d\r\n%s\r\n" % (subject.encode(), len(data), data))
                answer = next(line for line in lines if line.startswith(b"{"))
                assert json.loads(answer)["seq"] == place
