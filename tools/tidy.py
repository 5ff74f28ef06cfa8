"""Runs clang-tidy on all cores, and skips each file that has passed before as it is now."""

import argparse
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# What changes the meaning of a source, as opposed to how it is compiled.
FLAGS_WITH_VALUE = ("-isystem", "-include")
FLAG_PREFIXES = ("-D", "-I", "-std=")


def output_of(*command: str) -> bytes:
    return subprocess.run(command, capture_output=True, check=False).stdout


def flags_of(command: str) -> list[str]:
    """Picks from a compile command what Clang needs in order to read the source."""
    compiler, *words = shlex.split(command)
    flags = []
    if Path(compiler).name == "emcc":
        cache = output_of("em-config", "CACHE").decode().strip()
        flags += ["--target=wasm32-unknown-emscripten", f"--sysroot={cache}/sysroot"]
    elif "mingw" in Path(compiler).name:
        flags.append("--target=x86_64-w64-mingw32")
    for index, word in enumerate(words):
        if word in FLAGS_WITH_VALUE:
            flags += words[index : index + 2]
        elif word.startswith(FLAG_PREFIXES):
            flags.append(word)
    return flags


def read_commands(builds: list[Path]) -> dict[Path, str]:
    """Maps each source to its command in the first build that compiles it."""
    commands: dict[Path, str] = {}
    for build in builds:
        for entry in json.loads((build / "compile_commands.json").read_text()):
            commands.setdefault(Path(entry["file"]).resolve(), entry["command"])
    return commands


def fingerprint(source: Path, flags: list[str]) -> str:
    """Covers the checks, the source and its headers, with their macros and NOLINT comments."""
    digest = hashlib.sha256(output_of("clang-tidy", "--version"))
    digest.update(output_of("clang-tidy", "--dump-config", str(source), "--"))
    digest.update(output_of("clang", "-E", "-C", "-dD", "-dI", *flags, str(source)))
    digest.update(source.read_bytes())
    return digest.hexdigest()


def check(source: Path, command: str | None, cache: Path) -> str:
    """Gives the findings for one source, which are empty if it passes."""
    if command is None:
        return f"{source}: no preset compiles this file, so it cannot be checked.\n"
    flags = flags_of(command)
    passed = cache / fingerprint(source, flags)
    if passed.exists():
        return ""
    tidy = ["clang-tidy", "--quiet", str(source), "--", *flags]
    result = subprocess.run(tidy, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        return result.stdout or f"{source}: clang-tidy failed.\n{result.stderr}"
    passed.touch()
    return ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, action="append", required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("sources", type=Path, nargs="+")
    arguments = parser.parse_args()
    arguments.cache.mkdir(parents=True, exist_ok=True)
    commands = read_commands(arguments.build)

    failed = False
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        checks = [
            pool.submit(check, source, commands.get(source.resolve()), arguments.cache)
            for source in arguments.sources
        ]
        for pending in checks:
            findings = pending.result()
            print(findings, end="", flush=True)
            failed = failed or bool(findings)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
