"""The WebGL files of the Unity package. Plain emcc and a C driver stand in for Unity and IL2CPP."""

import re
import shutil
import socket
import tarfile
from pathlib import Path

import pytest
from browser_support import serve_folder, visit
from il2cpp_support import Wrapper
from package_support import DIST, SCHEMA, VERSION, run

SOURCES = Path(__file__).parent / "webgl"
PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
    <DefineConstants>UNITY_WEBGL</DefineConstants>
    <AllowUnsafeBlocks>true</AllowUnsafeBlocks>
    <Nullable>enable</Nullable>
    <InvariantGlobalization>true</InvariantGlobalization>
    <NuGetAudit>false</NuGetAudit>
  </PropertyGroup>
</Project>
"""


def emcc(*arguments, cwd):
    # Debian's Emscripten needs Debian's Node modules, whichever Node is first on the path.
    run("emcc", *arguments, cwd=cwd, NODE_PATH="/usr/share/nodejs")


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unity")
    with tarfile.open(DIST / f"com.syntity.sdk-{VERSION}.tgz") as archive:
        archive.extractall(folder)
    return folder / "package"


@pytest.fixture(scope="module")
def plugin(package):
    return package / "Runtime/Plugins/WebGL"


@pytest.fixture(scope="module")
def wrapper(package):
    (path,) = package.rglob("Native.cs")
    return Wrapper(path.read_text())


@pytest.fixture(scope="module")
def objects(plugin, tmp_path_factory):
    folder = tmp_path_factory.mktemp("objects")
    shutil.copytree(plugin, folder, dirs_exist_ok=True)
    emcc("-Os", "-c", *(path.name for path in folder.glob("*.c")), cwd=folder)
    return sorted(folder.glob("*.o"))


@pytest.fixture(scope="module")
def site(plugin, wrapper, objects, tmp_path_factory):
    """Links the player, which fails if an import is missing or has another signature in C."""
    folder = tmp_path_factory.mktemp("player")
    for path in (SCHEMA, SOURCES / "index.html", SOURCES / "player.c"):
        shutil.copy(path, folder)
    (folder / "managed.h").write_text(wrapper.header())
    (folder / "callers.c").write_text(wrapper.callers())
    (library,) = plugin.glob("*.jslib")
    options = """-Wl,--fatal-warnings --no-entry -sMODULARIZE -sEXPORT_NAME=createPlayer
        -sEXPORTED_RUNTIME_METHODS=ccall -sALLOW_MEMORY_GROWTH -o player.js"""
    # Less stack than a script may use by default, and a check that it is never overrun.
    stack = ("-sTOTAL_STACK=192KB", "-sSTACK_OVERFLOW_CHECK=2")
    inputs = ("player.c", "callers.c", *objects, "--js-library", library)
    emcc(*inputs, *options.split(), *stack, cwd=folder)
    with serve_folder(folder) as address:
        yield address


def symbols(objects):
    """Gives the names that the objects define for the linker."""
    tools = Path(run("em-config", "LLVM_ROOT", cwd=SOURCES).strip())
    # Debian's may have only a name with a version.
    listing = run(min(tools.glob("llvm-nm*")), "--extern-only", *objects, cwd=SOURCES)
    return set(re.findall(r"^\w+ [A-TV-Z] (\S+)$", listing, re.MULTILINE))


def test_no_name_can_clash_with_another_plugin(plugin, objects):
    files = [path.name for path in plugin.iterdir() if path.suffix != ".meta"]
    assert [name for name in files if not re.fullmatch(r"syntity\w*\.(c|h|jslib)", name)] == []
    defined = symbols(objects)
    assert {"syntity_cJSON_Delete", "syntity_duk_create_heap"} < defined
    assert {name for name in defined if not re.match("syn_|syntity_|CSharp_Syntity", name)} == set()


def test_every_import_is_defined(wrapper, objects):
    entries = {entry for entry, *_ in wrapper.imports}
    assert len(entries) > 100
    assert entries - symbols(objects) == set()


def test_structs_have_one_layout_with_32_bit_pointers(plugin, wrapper, folder):
    assert wrapper.structs["syn_event"]
    (folder / "layouts.c").write_text(wrapper.layout_checks())
    emcc("-c", f"-I{plugin}", "layouts.c", cwd=folder)


def test_a_player_runs_the_main_job(site, server):
    (refusal,), _ = visit(site, url=server.url)
    assert re.search(r"DistortionAudioEffect\.gain.*\b2\b", refusal)
    (amp,) = server.saved_scene()["entities"]
    (effect,) = (component for component in amp["components"] if component["typeId"] == 808)
    assert amp["name"] == "Amp 🎸"
    assert [saved["value"] for saved in effect["properties"]] == [0.5, 0.75, 0]


def test_a_player_is_told_that_there_is_no_server(site):
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        printed, _ = visit(site, url=f"ws://127.0.0.1:{bound.getsockname()[1]}/studio")
    assert "no server answered" in printed[0]


def test_a_script_keeps_within_a_small_stack(site):
    printed, _ = visit(site, script="new RegExp('('.repeat(1e5))")
    assert printed[0].endswith("stopped, as it needed more stack than the host has"), printed


def test_a_player_compiles_an_offline_script(site):
    printed, _ = visit(site, script="const [n] = [1].map((one) => one + 1); CSP.Log(`${n}`)")
    assert printed[0] == "2"


def test_csharp_waits_without_threads_and_never_blocks(package, folder, server):
    shutil.copytree(package / "Runtime/Core", folder / "Core")
    shutil.copy(SOURCES / "Waits.cs", folder)
    (folder / "Waits.csproj").write_text(PROJECT)
    run("dotnet", "build", "--disable-build-servers", "--output", "built", cwd=folder)
    (library,) = package.rglob("libsyntity_csharp.so")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        nowhere = f"ws://127.0.0.1:{silent.getsockname()[1]}/studio"
        arguments = (library, server.url, nowhere)
        printed = run("dotnet", "built/Waits.dll", *arguments, cwd=folder, timeout=60)
    assert re.match("Timeout: .*WebGL.*Async", printed)
    assert [entity["name"] for entity in server.saved_scene()["entities"]] == ["Amp"]
