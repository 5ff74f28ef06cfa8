"""The public API of each language as sorted lines, such that an addition only adds lines."""

import json
import os
import subprocess
from pathlib import Path

import list_c
import list_python
from releases import HERE, ROOT

BUILD = Path(os.environ["SYNTITY_BUILD_DIR"])
NPM = ROOT / "bindings/javascript"


def output_of(*command):
    return subprocess.check_output(command, text=True).splitlines()


def typescript(*entries):
    return output_of("node", HERE / "list-typescript.js", *entries)


def javascript():
    package = json.loads((NPM / "package.json").read_text())
    entries = {"syntity" + name[1:]: target for name, target in package["exports"].items()}
    typed = {name: target["types"] for name, target in entries.items() if isinstance(target, dict)}
    yield from (f"entry {name}" for name in entries)
    yield from (f"command {name}" for name in package["bin"])
    yield from typescript(*(f"{name}={NPM / file}" for name, file in typed.items()))


def assembly(path):
    dotnet = os.environ.get("SYNTITY_DOTNET", "dotnet")
    return output_of(dotnet, BUILD / "csharp/lister/Lister.dll", BUILD / "csharp" / path)


LISTERS = {
    "c": list_c.lines,
    "python": list_python.lines,
    "javascript": javascript,
    "script": lambda: typescript(f"={ROOT}/generator/typed/script-api.d.ts"),
    "csharp": lambda: assembly("Syntity.dll"),
    "unity": lambda: assembly("unity/Syntity.Unity.dll"),
}


def listing(language):
    return sorted(set(LISTERS[language]()))
