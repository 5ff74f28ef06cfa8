"""What a CMake project gets when it embeds this checkout, a line for each thing."""

import re
import subprocess
import tempfile
from pathlib import Path

from released_support import ROOT, read_lines

PROJECT = """
cmake_minimum_required(VERSION 3.25)
project(Host C)
add_subdirectory("${CHECKOUT}" syntity)
foreach(name syntity::syntity syntity::static syntity::program syntity_generate)
  if(TARGET ${name} OR COMMAND ${name})
    message(STATUS "Offers ${name}")
  endif()
endforeach()
"""
# These bring in the targets and options that an embedded build leaves out by default.
EXTRAS = ["-DSYN_BUILD_PROGRAM=ON", "-DSYN_BINDINGS=csharp", "-DSYN_CSHARP_ASSEMBLY=OFF"]


def promised_options():
    """Those in the manual's table. The others serve our own presets."""
    manual = read_lines(ROOT / "docs/development.md")
    first_cells = [row.split("|")[1] for row in manual if row.startswith("| `SYN_")]
    return set(re.findall(r"SYN_\w+", " ".join(first_cells)))


def configure(project, *flags):
    """Gives the names that the project found, and each promised option with its type and value."""
    command = ["cmake", "-S", project, "-B", project / "build", "-GNinja", "-LA"]
    output = subprocess.check_output([*command, f"-DCHECKOUT={ROOT}", *flags], text=True)
    options = re.findall(r"^(SYN_\w+):(\w+)=(.*)", output, re.MULTILINE)
    promised = promised_options()
    return re.findall(r"Offers (\S+)", output), [each for each in options if each[0] in promised]


def cmake_names(release):
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch)
        (project / "CMakeLists.txt").write_text(PROJECT, encoding="utf-8")
        names, options = configure(project)
        yield from (f"{name} is there by default" for name in names)
        for name, kind, value in options:
            if kind == "BOOL":
                yield f"{name} is {value} by default"
        names, options = configure(project, *EXTRAS)
        yield from (f"{name} can be had" for name in names)
        yield from (f"{name} is a {kind}" for name, kind, _ in options)
