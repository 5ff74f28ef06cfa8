"""Typed code that a release generated builds and runs with today's bindings.

generated_test.c does the same for C.
"""

import json
import runpy
import shutil
import tempfile
from pathlib import Path

import pytest
from released_support import ROOT, each_release, typed_support

import syntity

BUILD = typed_support.BUILD
need, run = typed_support.need, typed_support.run

CSHARP = """
using Components;
using Syntity;

using var engine = new Engine(Schemas.Document);
using World world = engine.CreateWorld();
Sampler sampler = world.CreateEntity("Amp").AddComponent<Sampler>();
sampler.Mode = SamplerMode.Modern;
sampler.IsOn = false;
Audible audible = sampler;
audible.Gain = 0.5f;
return sampler.Gain == 0.5f && sampler.Mode == SamplerMode.Modern && !sampler.IsOn ? 0 : 1;
"""

TYPESCRIPT = """
import { Engine } from "syntity";
import { Audible, Sampler, SamplerMode, schemas } from "./components.js";

const engine = await Engine.create({ schemas: [schemas] });
const amp = engine.createWorld().createEntity("Amp");
const sampler = amp.addComponent(Sampler, { mode: SamplerMode.Modern });
amp.getComponent(Audible)!.gain = 0.5;
amp.ensureComponent("Sampler").isOn satisfies boolean;
console.log(sampler.gain satisfies number, sampler.mode);
"""


@pytest.fixture
def folder():
    """Inside the checkout, where npm's packages are found."""
    (ROOT / "build").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="released-", dir=ROOT / "build") as name:
        yield Path(name)


@each_release
def test_python(release):
    names = runpy.run_path(str(release / "components.py"))
    entity = syntity.Engine(names["SCHEMAS"]).create_world().create_entity()
    sampler = entity.add_component(names["Sampler"])
    sampler.mode = names["SamplerMode"].MODERN
    sampler.is_on = False
    entity.get_component(names["Audible"]).gain = 0.5
    assert [sampler[key] for key in (0, 2, 3)] == [0.5, 1, False]


def find_dotnet():
    """Gives the C# compiler, which is ten times as fast without a project, and the runtime."""
    version, _, place = run(need("dotnet"), "--list-sdks").stdout.splitlines()[-1].partition(" ")
    sdks = Path(place.strip("[]"))
    runtimes = sdks.parent.glob("shared/Microsoft.NETCore.App/*")
    newest = max(runtimes, key=lambda runtime: int(runtime.name.partition(".")[0]))
    return sdks / version / "Roslyn/bincore/csc.dll", newest


@each_release
def test_csharp(release, folder):
    compiler, runtime = find_dotnet()
    for name in ("Syntity.dll", "libsyntity_csharp.so"):
        shutil.copy(need(BUILD / "csharp" / name), folder)
    (folder / "Program.cs").write_text(CSHARP)
    assemblies = "netstandard System.Private.CoreLib System.Runtime System.Collections"
    assemblies += " System.Numerics.Vectors System.Memory"
    flags = [f"-reference:{runtime / name}.dll" for name in assemblies.split()]
    flags += ["-reference:Syntity.dll", "-langversion:9", "-out:program.dll"]
    run("dotnet", compiler, *flags, release / "Components.cs", "Program.cs", cwd=folder)
    framework = {"name": "Microsoft.NETCore.App", "version": runtime.name}
    config = json.dumps({"runtimeOptions": {"framework": framework}})
    (folder / "program.runtimeconfig.json").write_text(config)
    run("dotnet", "program.dll", cwd=folder)


@each_release
def test_typescript(release, folder):
    need(ROOT / "bindings/javascript/dist/index.js")
    shutil.copy(release / "components.ts", folder)
    (folder / "program.ts").write_text(TYPESCRIPT)
    options = {"strict": True, "target": "es2022", "module": "nodenext", "types": ["node"]}
    (folder / "tsconfig.json").write_text(json.dumps({"compilerOptions": options}))
    run(need(ROOT / "node_modules/.bin/tsc"), "--project", folder)
    assert run(need("node"), folder / "program.js").stdout == "0.5 1\n"
