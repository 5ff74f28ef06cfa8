"""The glTF importer of samples/python, run as a program on files that are made here."""

import contextlib
import json
import math
import os
import pty
import random
import runpy
import struct
import subprocess
import sys

import numpy
import pytest
from support import ROOT, run_python

SAMPLES = ROOT / "samples/python"
IMPORTER = SAMPLES / "import_gltf.py"
gltf = runpy.run_path(str(SAMPLES / "gltf.py"))


def document(nodes, **members):
    return json.dumps({"asset": {"version": "2.0"}, "nodes": nodes, **members}).encode()


def glb(text, version=2):
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s4x", 4, b"BIN\0")
    return struct.pack("<4sII", b"glTF", version, 12 + len(chunks)) + chunks


def compose(position, rotation, scale):
    *axis, w = rotation
    skew = numpy.cross(numpy.eye(3), axis)
    matrix = numpy.eye(4)
    matrix[:3, :3] = (numpy.eye(3) + 2 * w * skew + 2 * skew @ skew) * scale
    matrix[:3, 3] = position
    return matrix.T.flatten().tolist()


def outline(entity):
    return entity.name, sorted(map(outline, entity.children))


def attempt(*arguments):
    command = [sys.executable, IMPORTER, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "model.gltf"


@pytest.fixture
def peer(url, join):
    return join(url)


@pytest.fixture
def load(file, url, peer):
    def load(content, *flags):
        file.write_bytes(content)
        printed = run_python(IMPORTER, file, url, *flags)
        peer.sync()
        return printed.strip()

    return load


@pytest.mark.parametrize("pack", [bytes, glb], ids=["gltf", "glb"])
def test_the_default_scene_arrives_with_its_poses(load, peer, pack):
    quarter_turn = (0, math.sqrt(0.5), 0, math.sqrt(0.5))
    nodes = [
        {"name": "Tip", "translation": [1, 0, 0]},
        {"name": "Arm", "matrix": compose((0, 1, 0), quarter_turn, (2, 2, 2)), "children": [0]},
        {"name": "Elsewhere"},
    ]
    content = pack(document(nodes, scenes=[{"nodes": [2]}, {"nodes": [1]}], scene=1))
    assert load(content) == "model: 2 added, 0 updated, 0 unchanged, 0 removed"
    assert [outline(root) for root in peer.roots] == [("model", [("Arm", [("Tip", [])])])]
    assert peer.find_entity("Tip").global_pose.position == pytest.approx((0, 1, -2), abs=1e-6)


def test_matrices_decompose_with_mirrors_half_turns_and_flat_scales():
    chance = random.Random(8)
    for _ in range(500):
        rotation = numpy.array([chance.choice([0, 0, chance.uniform(-1, 1)]) for _ in range(4)])
        rotation = rotation / numpy.linalg.norm(rotation) if rotation.any() else (0, 0, 0, 1)
        scale = [chance.choice([0, 1, chance.uniform(-9, 9)]) for _ in range(3)]
        matrix = compose((1, 2, 3), rotation, scale)
        assert compose(*gltf["decompose"](tuple(matrix))) == pytest.approx(matrix, abs=1e-9)


def test_repeated_and_missing_names_make_no_duplicates(load, peer):
    nodes = [{"children": [1, 2, 3, 4]}, {"name": "Leg"}, {"name": "Leg"}, {}, {"children": [5]}]
    nodes.append({"name": "Leg"})
    assert "6 added" in load(document(nodes))
    before = peer.to_json()
    peer.record_events(["entity_created", "property_changed", "name_changed", "parent_changed"])
    assert load(document(nodes)) == "model: 0 added, 0 updated, 6 unchanged, 0 removed"
    assert (peer.to_json(), peer.read_events()) == (before, [])

    nodes[2]["scale"] = [2, 2, 2]
    assert "0 added, 1 updated, 5 unchanged" in load(document(nodes))
    assert "6 added" in load(document(nodes), "--name", "second")
    assert len(peer.entities) == 14


def test_a_new_export_updates_and_keeps_what_others_added(load, peer):
    load(document([{"name": "A", "children": [1, 2]}, {"name": "B"}, {"name": "Old"}]))
    moved, old = peer.find_entity("B"), peer.find_entity("Old")
    moved.add_component("DistortionAudioEffect", gain=0.5)
    old.clone().name = "Copy"
    peer.create_entity("Note", parent=old)
    peer.flush()

    swapped = [{"name": "New"}, {"name": "A"}, {"name": "B", "children": [1, 0]}]
    assert load(document(swapped)) == "model: 1 added, 2 updated, 0 unchanged, 1 removed"
    tree = ("B", [("A", [("Copy", [])]), ("New", [])])
    assert outline(peer.find_entity("model")) == ("model", [tree, ("Note", [])])
    assert moved.get_component("DistortionAudioEffect").gain == 0.5


def test_twenty_thousand_nodes_in_one_chain_with_a_progress_bar(file, url, peer):
    nodes = [{"translation": [0, 1, 0], "children": [index + 1]} for index in range(19_999)]
    file.write_bytes(glb(document([*nodes, {"name": "End"}])))
    reader, terminal = pty.openpty()
    command = [sys.executable, IMPORTER, file, url]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal) as importer:
        os.close(terminal)
        drawn = b""
        with contextlib.suppress(OSError):  # How Linux says that the other end has closed.
            while chunk := os.read(reader, 4096):
                drawn += chunk
        os.close(reader)
        assert importer.stdout.read().startswith(b"model: 20,000 added")
    assert b"\r[###############               ] 10,000 of 20,000" in drawn
    peer.sync()
    assert len(peer.entities) == 20_001
    assert peer.find_entity("End").global_pose.position == (0, 19_999, 0)


BAD_FILES = [
    (b"", "neither glTF's JSON nor GLB"),
    (b"\x89PNG\r\n", "neither glTF's JSON nor GLB"),
    (b"[" * 100_000, "neither glTF's JSON nor GLB"),
    (b"[]", "asset.version is null"),
    (b'{"asset": {"version": "1.0"}}', 'asset.version is "1.0"'),
    (b"glTF\2", "ends inside its header"),
    (glb(document([]))[:30], "ends inside its JSON chunk"),
    (glb(document([]), version=1), "must be of version 2"),
    (document({}), "nodes must be an array of objects"),
    (document([{"children": 1}]), "nodes[0].children must be an array"),
    (document([{"children": [-1]}]), "nodes[0].children has -1, which is no index below 1"),
    (document([{"children": [2]}, {"children": [2]}, {}]), "node 2 is a child twice, of 0 and 1"),
    (document([{}, {"children": [2]}, {"children": [1]}]), "node 1 is in a cycle"),
    (document([{}], scenes=[{}], scene=1), "scene has 1, which is no index below 1"),
    (document([{}], scenes=[{"nodes": [0, 0]}]), "must list each once"),
    (document([{"name": 7}]), "nodes[0].name must be a string"),
    (document([{"scale": [1, 1]}]), "nodes[0].scale must be 3 finite"),
    (document([{"translation": [0, math.nan, 0]}]), "nodes[0].translation must be 3 finite"),
    (document([{"rotation": [0, 0, 0, 10**400]}]), "nodes[0].rotation must be 4 finite"),
    (document([{"matrix": [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}]), "has shear"),
]


@pytest.mark.parametrize(("content", "cause"), BAD_FILES, ids=[cause for _, cause in BAD_FILES])
def test_a_bad_file_is_refused_with_its_cause(file, content, cause):
    file.write_bytes(content)
    with pytest.raises(gltf["GltfError"]) as caught:
        gltf["read_nodes"](file)
    assert cause in str(caught.value)


@pytest.mark.parametrize("name", ["a\0b", "\ud800", "long" * 300], ids=["NUL", "surrogate", "long"])
def test_a_node_that_is_refused_imports_nothing(file, url, peer, name):
    file.write_bytes(document([{"name": "Fine"}, {"name": name}]))
    done = attempt(file, url)
    assert done.returncode == 1
    assert done.stderr.startswith(f"{file}: node 1 cannot be written: ")
    peer.sync()
    assert peer.entities == []


def test_a_missing_file_and_a_stopped_server_get_one_line_each(file, own_server):
    own_server.stop()
    for path, cause in ((file, "No such file"), (SAMPLES / "arm.gltf", "127.0.0.1")):
        done = attempt(path, own_server.url())
        [line] = done.stderr.splitlines()
        assert (done.returncode, line.startswith("cannot import: "), cause in line) == (
            1,
            True,
            True,
        )
