"""Usage: webgl.py WASM_BUILD WRAPPER FOLDER. Writes the C source that Unity compiles for WebGL.

WASM_BUILD is the wasm preset's folder, whose compile commands say what the library is made of, and
WRAPPER is the C half of the C# wrapper.

Unity passes no include path or definition of ours, may gather the files of all plug-ins in one
folder, and links them into one program. So the folder is flat, every file's name starts with
"syntity", and the symbols of cJSON and Duktape, which other plug-ins may hold too, get our prefix.
"""

import json
import re
import shlex
import shutil
import sys
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TRANSPORT = ROOT / "capi/src/net/transport_browser.js"
LIBRARY_TARGETS = re.compile(
    r"/(syntity_objects|syntity_webgl_compiler|syn_cjson|syn_duktape)\.dir/"
)
# Only the npm package can serve this file. syntity_webgl_compiler takes its place.
HOSTED_COMPILER = "compiler_hosted.c"
# The one definition that a player's build may give itself.
OPTIONAL = "SYN_WITH_COMPILER"
INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">]+)[">]', re.MULTILINE)
PRELUDE = "syntity_prelude.h"
PLUGINS = ROOT / "capi/src/plugin"

# What finds the global names in each file of a dependency.
FOREIGN_SYMBOLS = {
    "cJSON.h": re.compile(r"^CJSON_PUBLIC\(.*?\) *(cJSON_\w+) *\(", re.MULTILINE),
    "duktape.h": re.compile(r"\bDUK_EXTERNAL_DECL\s[\w *]*?\b(duk_\w+)\("),
    "duktape.c": re.compile(r"^extern const \w+ (duk_\w+)\[", re.MULTILINE),
}


class Build:
    """The sources of the library, and the options that they are compiled with."""

    def __init__(self, folder: Path) -> None:
        entries = json.loads((folder / "compile_commands.json").read_text(encoding="utf-8"))
        entries = [entry for entry in entries if LIBRARY_TARGETS.search(entry["command"])]
        entries = [entry for entry in entries if Path(entry["file"]).name != HOSTED_COMPILER]
        commands = (entry["command"].replace(" -isystem ", " -I") for entry in entries)
        words = sorted({word for command in commands for word in shlex.split(command)})
        files = (Path(entry["file"]) for entry in entries)
        # Only the npm package has a host for plug-ins.
        self.sources = [*(file for file in files if file.parent != PLUGINS), PLUGINS / "absent.c"]
        self.include_folders = [Path(word[2:]) for word in words if word.startswith("-I")]
        self.definitions = [word[2:] for word in words if word.startswith("-D")]

    def find(self, name: str, *nearer_folders: Path) -> Path | None:
        """Gives the file that is included by this name, unless it is the system's."""
        paths = (folder / name for folder in (*nearer_folders, *self.include_folders))
        return next((path for path in paths if path.is_file()), None)

    def flat_name(self, path: Path) -> str:
        """Turns world/pool.c into syntity_world_pool.c. Unity knows only .c and .h as source."""
        folder = next(folder for folder in self.include_folders if folder in path.parents)
        words = [
            word for word in path.relative_to(folder).with_suffix("").parts if word != "syntity"
        ]
        return "_".join(["syntity", *words]) + (".c" if path.suffix == ".c" else ".h")


def prelude(build: Build) -> str:
    """Stands in for the compiler's options."""
    lines = [
        "/* Generated. Every source file includes this first. */",
        "#pragma STDC FP_CONTRACT OFF",
    ]
    for definition in ["_DEFAULT_SOURCE", "SYN_STATIC", *build.definitions]:
        name, _, value = definition.partition("=")
        define = f"#define {name} {value or 1}"
        lines += (
            [f"#ifndef {name}", define, "#endif"]
            if name == OPTIONAL
            else [f"#undef {name}", define]
        )
    for file, pattern in FOREIGN_SYMBOLS.items():
        path = build.find(file)
        if not path:
            sys.exit(f"{file} is not among the sources of this build")
        names = sorted(set(pattern.findall(path.read_text(encoding="utf-8"))))
        lines += [f"#define {name} syntity_{name}" for name in names]
    return "\n".join(lines) + "\n"


def flatten(build: Build, sources: dict[str, Path]) -> dict[str, str]:
    """Gives the texts of the sources and of all that they include, by their new names."""
    paths = dict(sources)
    waiting = list(sources)

    def redirect(includer: Path, directive: re.Match[str]) -> str:
        nearer_folders = [includer.parent] if directive[0].endswith('"') else []
        path = build.find(directive[1], *nearer_folders)
        if not path:
            return directive[0]
        name = build.flat_name(path)
        if name not in paths:
            waiting.append(name)
        if paths.setdefault(name, path) != path:
            sys.exit(f"{path} and {paths[name]} would both become {name}: rename one")
        return f'#include "{name}"'

    texts = {}
    while waiting:
        name = waiting.pop()
        text = INCLUDE.sub(partial(redirect, paths[name]), paths[name].read_text(encoding="utf-8"))
        texts[name] = f'#include "{PRELUDE}"\n{text}' if name in sources else text
    return texts


def main(build_folder: Path, wrapper: Path, output: Path) -> None:
    build = Build(build_folder)
    sources = {build.flat_name(path): path for path in build.sources}
    if len(sources) < len(build.sources):
        sys.exit("two sources would get one name, as a/b_c.c and a_b/c.c do: rename one")
    texts = flatten(build, sources | {"syntity_csharp.c": wrapper})
    texts[PRELUDE] = prelude(build)
    texts["syntity.jslib"] = TRANSPORT.read_text(encoding="utf-8")

    shutil.rmtree(output, ignore_errors=True)
    output.mkdir(parents=True)
    for name, text in texts.items():
        (output / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
