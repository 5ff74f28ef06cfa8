"""What the tests of the packages for Linux share: ELF files, notices, and the saved main job."""

import re
import urllib.request
from pathlib import Path

from package_support import run

GLIBC = {"libc.so.6", "libm.so.6", "ld-linux-x86-64.so.2"}


def elf_files(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return sorted(path for path in files if path.read_bytes().startswith(b"\x7fELF"))


def dynamic_entries(file, tag):
    """The values of a tag of the dynamic section, such as NEEDED."""
    listing = run("readelf", "--dynamic", file, cwd=file.parent, LC_ALL="C")
    return re.findall(rf"\({tag}\).*: \[?(.*?)\]?$", listing, re.MULTILINE)


def defined_symbols(file):
    listing = run("nm", "--dynamic", "--defined-only", "--just-symbols", file, cwd=file.parent)
    return listing.split()


def linked_libraries(folder):
    """Wasmtime is loaded at run time, and is no package of Debian's."""
    return sorted(path for path in folder.iterdir() if path.name != "libwasmtime.so")


def assert_loads_only(program, folder, assumed=GLIBC):
    """The loader takes all that is in the folder, and from elsewhere only what is assumed."""
    found = re.findall(r"(\S+) => (\S+)", run("ldd", program, cwd=folder))
    loaded = [Path(path).resolve() for name, path in found if name not in assumed]
    assert sorted(loaded) == linked_libraries(folder)


def assert_each_has_a_notice(folder, notices):
    """Asks Debian where each library in the folder comes from."""
    libraries = linked_libraries(folder)
    assert libraries
    for library in libraries:
        name = re.sub(r"-[0-9a-f]{8}\.so", ".so", library.name)  # auditwheel adds a hash.
        owner = run("dpkg-query", "--search", f"*/x86_64-linux-gnu/{name}", cwd=folder)
        package = owner.partition(": ")[0]
        source = run("dpkg-query", "--show", "--showformat=${source:Package}", package, cwd=folder)
        assert f"\nSource package: {source}\n" in notices.read_text(), f"{name} has no notice"


def assert_main_job_was_saved(server):
    (amp,) = server.saved_scene()["entities"]
    (effect,) = (each for each in amp["components"] if each["typeId"] == 808)
    values = {each["key"]: each["value"] for each in effect["properties"]}
    assert (amp["name"], values[0], values[1]) == ("Amp", 0.5, 0.75)


def fetch(server, path):
    address = server.url.replace("ws://", "http://").rpartition("/")[0]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(address + path, timeout=30) as response:
        return response.read()


def compiler_cache(folder):
    """An environment in which builds under `folder` share what ccache has compiled elsewhere."""
    return {"CCACHE_BASEDIR": folder, "CCACHE_NOHASHDIR": 1, "CMAKE_C_COMPILER_LAUNCHER": "ccache"}
