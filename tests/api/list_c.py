"""Lists what C source may use: headers, macros, types, fields, enumerators and functions."""

import os
import re
import subprocess

from releases import INCLUDE

# The first differs between platforms, and the others between releases.
UNLISTED_VALUES = ("SYN_API", "SYN_VERSION")
STRUCT = r"typedef struct (\w+) \{(.*?)\} \1;"
ENUM = r"typedef enum (\w+) \{(.*?)\} \1;"


def declarations(include):
    """The text of the headers in a folder, on one line, without comments and directives."""
    text = "".join(path.read_text() for path in sorted(include.glob("syntity/*.h")))
    text = re.sub(r"/\*.*?\*/|#ifdef __cplusplus.*?#endif", "", text, flags=re.DOTALL)
    return " ".join(re.sub(r"^#.*", "", text, flags=re.MULTILINE).split())


def structs(include):
    """Gives the declarations of each struct's fields, in order."""
    return {
        name: [field.strip() for field in re.findall(r"((?:\{.*?\}|[^;{])+);", body)]
        for name, body in re.findall(STRUCT, declarations(include))
    }


def grows(fields):
    return fields[0] == "uint32_t size"


def macros():
    command = [os.environ.get("CC", "cc"), "-E", "-dM", f"-I{INCLUDE}"]
    text = subprocess.check_output([*command, INCLUDE / "syntity/syntity.h"], text=True)
    for name, value in re.findall(r"^#define (SYN_\w+)(.*)", text, re.MULTILINE):
        yield f"#define {name}{'' if name.startswith(UNLISTED_VALUES) else value}"


def lines():
    yield from (f"#include <syntity/{path.name}>" for path in INCLUDE.glob("syntity/*.h"))
    yield from macros()
    for name, fields in structs(INCLUDE).items():
        if grows(fields):
            yield from (f"struct {name}, field {at:2}: {each}" for at, each in enumerate(fields))
        else:
            yield f"struct {name} {{ {'; '.join(fields)}; }}"
    text = declarations(INCLUDE)
    for name, body in re.findall(ENUM, text):
        yield from (f"enum {name}: {item.strip()}" for item in body.split(","))
    for declaration in re.sub(f"{STRUCT}", "", re.sub(ENUM, "", text)).split(";")[:-1]:
        # No caller depends on the name of a parameter.
        unnamed = re.sub(r"(?: |(?<=\*)(?<!\(\*))\w+(?=[,)])", "", declaration)
        yield unnamed.strip().removeprefix("SYN_API ")
