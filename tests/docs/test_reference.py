"""docs/reference.md is fresh and whole, and shows the headers' text as text."""

import os
import re
import runpy
import shutil
import subprocess

import pytest
from manual import ROOT, anchors, examples, parse, plain_text, read

PAGE = "docs/reference.md"
HEADERS = ROOT / "capi/include/syntity"
reference = runpy.run_path(str(ROOT / "tools/reference.py"))["reference"]


def words(text):
    return " ".join(re.findall(r"\w+", text))


@pytest.fixture
def headers(tmp_path):
    return shutil.copytree(HEADERS, tmp_path / "syntity")


def test_it_is_fresh():
    is_fresh = read(PAGE) == reference()
    assert is_fresh, "run ./dev reference"


def test_it_has_a_heading_for_every_exported_function():
    library = f"{os.environ['SYNTITY_BUILD_DIR']}/lib/libsyntity.so"
    symbols = subprocess.check_output(["nm", "--dynamic", "--defined-only", library], text=True)
    exported = set(re.findall(r"\bsyn_\w+", symbols))
    assert "syn_world_create" in exported
    assert exported - set(anchors(read(PAGE))) == set()


def test_it_has_every_name_and_contract_of_the_headers():
    source = "".join(path.read_text() for path in HEADERS.glob("*.h"))
    tokens = parse(read(PAGE))
    shown = words(" ".join(plain_text(each) if each.children else each.content for each in tokens))
    contracts = map(words, re.findall(r"/\*\*(.*?)\*/", source, re.DOTALL))
    assert [contract for contract in contracts if contract not in shown] == []
    internal = {"SYN_API", "SYN_BUILDING", "SYN_STATIC", "syn_enums_need_32_bits"}
    assert set(re.findall(r"\b(?:syn|SYN)_\w+", source)) - set(shown.split()) == internal


def test_its_functions_compile_beside_the_headers():
    functions = [code for code in examples(PAGE, "c") if not code.startswith(("#", "typedef"))]
    command = ["cc", "-std=c11", "-Werror", f"-I{HEADERS.parent}", "-fsyntax-only", "-x", "c", "-"]
    source = "#include <syntity/syntity.h>\n" + "".join(functions)
    subprocess.run(command, input=source, text=True, check=True)


def test_a_comment_is_not_markup(headers):
    comment = r"# <b>a</b> &amp; *b* _c_ [d](e) ~~f~~ \. g | h ` i"
    (headers / "script.h").write_text(f"/** {comment} */\n#define SYN_FENCE 1 /*\n```\n*/\n")
    *_, code, _, paragraph, _ = parse(reference(headers))
    assert code.content == "#define SYN_FENCE 1 /*\n```\n*/\n"
    assert {child.type for child in paragraph.children} == {"text"}
    assert plain_text(paragraph) == comment


def test_a_new_header_needs_a_subject(headers):
    (headers / "undo.h").touch()
    with pytest.raises(ValueError, match=r"SUBJECTS.*undo\.h"):
        reference(headers)
