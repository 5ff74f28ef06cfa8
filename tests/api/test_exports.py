"""The headers, the built library and the three generated wrappers have the same functions."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["SYNTITY_BUILD_DIR"])

# Each generated wrapper, and how it defines a function.
WRAPPERS = {
    "python": (BUILD / "bindings/python/syntity_wrap.c", r"PyObject \*_wrap_(syn_\w+)\("),
    "csharp": (BUILD / "csharp/generated/Native.cs", r"static extern .* (syn_\w+)\("),
    "javascript": (ROOT / "bindings/javascript/src/generated/native.ts", r"export let (syn_\w+):"),
}


def names_in(path, pattern):
    return set(re.findall(pattern, path.read_text(), re.MULTILINE))


def exports_of(library):
    command = ["nm", "--dynamic", "--defined-only", library]
    return {line.split()[-1] for line in subprocess.check_output(command, text=True).splitlines()}


@pytest.fixture(scope="module")
def exported():
    names = exports_of(BUILD / "lib/libsyntity.so")
    assert "syn_world_create" in names
    return names


def excluded_from(language):
    text = (ROOT / "generator/swig/excluded.i").read_text()
    if language != "javascript":
        text = re.sub(r"#ifdef SWIGXML.*?#endif", "", text, flags=re.DOTALL)
    return set(re.findall(r"^%ignore (\w+);", text, re.MULTILINE))


def test_the_library_exports_what_the_headers_declare(exported):
    headers = (ROOT / "capi/include/syntity").glob("*.h")
    declared = set().union(*(names_in(path, r"^SYN_API [^(;]*\b(\w+)\(") for path in headers))
    assert exported == declared


@pytest.mark.parametrize(
    ("language", "files", "prefix"),
    [
        ("python", "python/syntity/_native*.so", "PyInit__native"),
        ("csharp", "csharp/libsyntity_csharp.so", "CSharp_Syntity"),
    ],
)
def test_a_binding_exports_its_wrapper_alone(language, files, prefix):
    if language not in os.environ["SYNTITY_BINDINGS"]:
        pytest.skip(f"this build leaves {language} out")
    names = set().union(*map(exports_of, BUILD.glob(files)))
    assert names
    assert [name for name in names if not name.startswith(prefix)] == []


def test_cpp_links_to_every_export(exported, tmp_path):
    addresses = ", ".join(f"(void (*)())&{name}" for name in exported)
    source = f"#include <syntity/syntity.h>\nvoid (*all[])() = {{{addresses}}};\nint main() {{}}"
    compile_source = [os.environ.get("CXX", "c++"), f"-I{ROOT}/capi/include", "-x", "c++", "-"]
    link = [f"-L{BUILD}/lib", "-lsyntity", "-o", tmp_path / "program"]
    subprocess.run([*compile_source, *link], input=source, text=True, check=True)


@pytest.mark.parametrize("language", WRAPPERS)
def test_every_export_is_wrapped_or_excluded(language, exported):
    if language == "csharp" and language not in os.environ["SYNTITY_BINDINGS"]:
        pytest.skip("this build leaves C# out")
    assert exported - names_in(*WRAPPERS[language]) == excluded_from(language)
