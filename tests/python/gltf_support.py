"""Makes glTF files with real meshes."""

import base64
import json
import struct
import zlib

import numpy


def png(red, green, blue):
    """One pixel."""

    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0)
    pixels = b"IDAT" + zlib.compress(bytes([0, red, green, blue]))
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, (header, pixels, b"IEND")))


def data_uri(content):
    return "data:application/octet-stream;base64," + base64.b64encode(content).decode()


def triangles(count):
    """The buffer of `count` meshes, of which mesh N is a triangle N + 1 metres wide."""
    return b"".join(struct.pack("<9f", 0, 0, 0, n + 1, 0, 0, 0, 1, 0) for n in range(count))


def document(nodes, meshes=6, **members):
    """`members` replace those of a whole file, whose buffer is in a data URI."""
    position = {
        "bufferView": 0,
        "componentType": 5126,
        "count": 3,
        "type": "VEC3",
        "min": [0, 0, 0],
    }
    return {
        "asset": {"version": "2.0"},
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": n}}]} for n in range(meshes)],
        "accessors": [
            position | {"byteOffset": 36 * n, "max": [n + 1, 1, 0]} for n in range(meshes)
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 36 * meshes}],
        "buffers": [{"byteLength": 36 * meshes, "uri": data_uri(triangles(meshes))}],
    } | members


def gltf(nodes, **members):
    return json.dumps(document(nodes, **members)).encode()


def glb(text, binary=b"", version=2, padding=b" "):
    text += padding * (-len(text) % 4 + 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(binary), b"BIN\0") + binary if binary else b""
    return struct.pack("<4sII", b"glTF", version, 12 + len(chunks)) + chunks


def node(name, *children, mesh=None, at=None, **members):
    """A node with its children inside it, for `flatten`."""
    given = {"name": name or None, "mesh": mesh, "translation": at, **members}
    return {key: value for key, value in given.items() if value is not None} | {"inside": children}


def flatten(*roots):
    nodes = [dict(root) for root in roots]
    for each in nodes:
        if inside := each.pop("inside"):
            each["children"] = list(range(len(nodes), len(nodes) + len(inside)))
            nodes += map(dict, inside)
    return nodes


def compose(position, rotation, scale):
    *axis, w = rotation
    skew = numpy.cross(numpy.eye(3), axis)
    matrix = numpy.eye(4)
    matrix[:3, :3] = (numpy.eye(3) + 2 * w * skew + 2 * skew @ skew) * scale
    matrix[:3, 3] = position
    return matrix.T.flatten().tolist()


def outline(entity):
    return entity.name, sorted(map(outline, entity.children))


def stored_assets(server):
    """The files that a server keeps beside its database."""
    return {
        path for path in server.data.rglob("*") if path.is_file() and path.parent != server.data
    }
