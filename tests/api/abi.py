"""Compares a library that has debug information with each release's ABI, through libabigail.

Usage: abi.py LIBRARY
"""

import subprocess
import sys
import tempfile
from xml.etree import ElementTree

import list_c
from releases import INCLUDE, RECORDED

# Leave out whatever tells of the machine or the build.
DUMP_OPTIONS = [
    "--exported-interfaces-only",
    "--no-architecture",
    "--no-comp-dir-path",
    "--no-corpus-path",
    "--no-elf-needed",
    "--no-parameter-names",
    "--no-show-locs",
]

# What is the same for every function, field or type of a C library.
NEEDLESS = ("access", "binding", "mangled-name", "visibility")


def hide_insides(corpus):
    """Makes opaque each struct that the public headers do not define.

    abidw's own --headers-dir goes by a file's name, and so takes world/world.h to be public.
    """
    public = list_c.structs(INCLUDE)
    for struct in corpus.iter("class-decl"):
        if struct.get("name") not in public:
            del struct[:]
            struct.attrib.pop("size-in-bits", None)
            struct.set("is-declaration-only", "yes")


def reached_types(corpus, functions):
    types = {each.get("id"): each for each in corpus.findall("abi-instr/*[@id]")}
    reached, waiting = {}, list(functions)
    while waiting:
        for element in waiting.pop().iter():
            for id in (element.get("type-id"), element.get("naming-typedef-id")):
                if id in types and id not in reached:
                    reached[id] = types[id]
                    waiting.append(types[id])
    return list(reached.values())


def dump(library):
    """Describes a library's exports and the types that they reach as XML, a line for each."""
    corpus = ElementTree.fromstring(subprocess.check_output(["abidw", *DUMP_OPTIONS, library]))
    exports = corpus.findall("abi-instr/function-decl[@elf-symbol-id]")
    if not exports:
        sys.exit(f"{library} has no debug information")
    hide_insides(corpus)
    exports.sort(key=lambda function: function.get("name"))
    kept = [*reached_types(corpus, exports), *exports]

    unit, *others = corpus.findall("abi-instr")
    for other in others:
        corpus.remove(other)
    unit.set("path", "syntity")
    unit[:] = kept
    for element in unit.iter():
        element.text = None
        element.tail = "\n" if element in kept else None
        for name in NEEDLESS:
            element.attrib.pop(name, None)
    return ElementTree.tostring(corpus, encoding="unicode") + "\n"


def growing_structs(corpus):
    structs = corpus.iter("class-decl")
    return [each for each in structs if each.find("data-member[1]/*[@name='size']") is not None]


def cut_back(corpus, released):
    """Cuts each struct that starts with `size` back to its released size.

    Fields that were added past that then go unseen, and one that took padding still counts.
    """
    sizes = {each.get("name"): int(each.get("size-in-bits")) for each in growing_structs(released)}
    for struct in growing_structs(corpus):
        size = sizes.get(struct.get("name"))
        if size is not None and int(struct.get("size-in-bits")) > size:
            struct.set("size-in-bits", str(size))
            for member in struct.findall("data-member"):
                if int(member.get("layout-offset-in-bits")) >= size:
                    struct.remove(member)


def is_compatible(current, baseline):
    """Prints what breaks. New functions and new values of enums do not."""
    corpus = ElementTree.fromstring(current)
    cut_back(corpus, ElementTree.parse(baseline).getroot())
    with tempfile.NamedTemporaryFile(suffix=".xml") as file:
        file.write(ElementTree.tostring(corpus))
        file.flush()
        command = ["abidiff", "--no-default-suppression", "--no-added-syms", baseline, file.name]
        return subprocess.run(command).returncode == 0


def main(library):
    current = dump(library)
    broken = [name for name, api in RECORDED.items() if not is_compatible(current, api / "abi.xml")]
    if broken:
        sys.exit(f"This breaks the ABI of {', '.join(broken)}. See docs/compatibility.md.")


if __name__ == "__main__":
    main(*sys.argv[1:])
