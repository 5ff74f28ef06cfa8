"""Running the program and the compilers."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD = Path(os.environ.get("SYNTITY_BUILD_DIR", ROOT / "build/release"))
EFFECTS = ROOT / "samples/effects.json"
SPATIAL = ROOT / "schemas/spatial.json"
INVENTORY = ROOT / "tests/support/inventory.json"
AWKWARD = HERE / "awkward.json"
CSP = ROOT.parent / "shared/data/csp-components.json"
LANGUAGES = ["c", "csharp", "python", "typescript", "script"]


def run(*command, status=0, **options):
    """Runs a command that must exit with `status`, or with any failure for None."""
    result = subprocess.run(
        list(map(str, command)), capture_output=True, encoding="utf-8", check=False, **options
    )
    told = result.stdout + result.stderr
    assert result.returncode != 0 if status is None else result.returncode == status, told
    assert "Sanitizer" not in told
    return result


def syntity(*arguments, **options):
    return run(BUILD / "bin/syntity", *arguments, **options)


def need(tool):
    """Gives a file, or a program on PATH. Only outside CI may it be missing."""
    found = tool if isinstance(tool, Path) and tool.exists() else shutil.which(tool)
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{tool} is missing")
    return Path(found)


def find_csharp_compiler():
    """Gives the command that runs the compiler, and the folder of the runtime's assemblies."""
    version, _, place = run(need("dotnet"), "--list-sdks").stdout.splitlines()[-1].partition(" ")
    sdks = Path(place.strip("[]"))
    runtime = max(
        sdks.parent.glob("shared/Microsoft.NETCore.App/*"),
        key=lambda folder: int(folder.name.partition(".")[0]),
    )
    return ["dotnet", sdks / version / "Roslyn/bincore/csc.dll", "-nologo"], runtime
