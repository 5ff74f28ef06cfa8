"""A program on generated code keeps working when its space's schema changes under it."""

import json
import subprocess

import pytest
from project import new_project
from typed_support import ROOT, need

import syntity
from syntity.testing import Server

GAIN = {"key": 1, "name": "gain", "type": "float", "defaultValue": 0.5}
TURNS = {"key": 2, "name": "turns", "type": "int", "defaultValue": 0}
DIAL = {"typeId": 900, "name": "Dial", "properties": [GAIN, TURNS]}

#: The new type and key come first, so that each older one has another index.
LABEL = {"key": 0, "name": "label", "type": "string", "defaultValue": "new"}
LATER = [
    {"typeId": 100, "name": "Earlier", "properties": []},
    DIAL | {"name": "Knob", "properties": [LABEL, GAIN | {"name": "drive"}, TURNS]},
]


def build_c(project):
    project.compile_c(project.prepare("c", ".c"))
    return [project.folder / "program"]


def build_csharp(project):
    project.compile_csharp(project.prepare("csharp", ".cs"))
    return ["dotnet", project.folder / "program.dll"]


def build_typescript(project):
    need(ROOT / "bindings/javascript/dist/index.js")
    source = project.prepare("typescript", ".ts")
    project.compile_typescript(source, module="nodenext", types=["node"])
    return [need("node"), project.folder / "program.js"]


@pytest.mark.parametrize("build", [build_c, build_csharp, build_typescript])
def test_it_works_across_a_publication_and_after_one(tmp_path, build):
    (tmp_path / "dial.json").write_text(json.dumps(DIAL))
    with (
        new_project("older", [tmp_path / "dial.json"]) as project,
        Server() as server,
        syntity.Engine().connect(server.url()) as admin,
    ):
        command = [*build(project), server.url()]
        admin.publish_schemas(DIAL)
        held = admin.create_entity("Amp").add_component("Dial")
        admin.flush()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as running:
            try:
                assert running.stdout.readline() == "holds it\n"
                admin.publish_schemas(LATER)
                published = admin.reflect().to_json()
                held.drive = 0.25
                admin.flush()
                assert running.wait(60) == 0
            finally:
                running.kill()
        subprocess.run(command, check=True, timeout=60)

        admin.sync()
        added = {"label": "new", "drive": 0.75, "turns": 0}
        assert [knob.get_properties() for knob in held.entity.get_components("Knob")] == [
            {"label": "new", "drive": 0.25, "turns": 2},
            added,
            added,
        ]
        assert admin.reflect().to_json() == published
