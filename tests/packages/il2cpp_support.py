"""Declares the C# wrapper's imports in C as IL2CPP does: from the C#, without our headers."""

import re

IMPORT = re.compile(r'EntryPoint="(\w+)"\)\]\s+public static extern (\S+) (\w+)\((.*)\);')
STRUCT = re.compile(r"^internal struct (\w+) \{\n(.*?)^\}", re.MULTILINE | re.DOTALL)
FIELD = re.compile(r"public (\S+) (\w+) \{")

# What the wrapper's own structs are made of. Any other type is an enum.
TYPES = {
    "void": "void",
    "byte": "uint8_t",
    "int": "int32_t",
    "uint": "uint32_t",
    "long": "int64_t",
    "ulong": "uint64_t",
    "float": "float",
    "double": "double",
    "global::System.IntPtr": "intptr_t",
    "Flag": "struct Flag",
    "Slice": "struct Slice",
    "EntityUid": "struct EntityUid",
    "GlobalPose": "struct GlobalPose",
    "NativeValue": "struct NativeValue",
}
HAND_WRITTEN = """#include <stdint.h>
struct Flag { uint8_t byte; };
struct Slice { const void *data; uint32_t count; };
struct EntityUid { uint64_t high, low; };
struct GlobalPose { float position[3], rotation[4], scale[3]; };
struct NativeValue {
    int32_t type;
    union { int64_t integer; struct Slice text; float lanes[4]; } as;
};
"""


class Wrapper:
    """The generated Native.cs."""

    def __init__(self, source):
        self.structs = {name: FIELD.findall(body) for name, body in STRUCT.findall(source)}
        self.imports = IMPORT.findall(source)
        assert len(self.imports) == source.count("DllImport(")

    def _type(self, words):
        *modifier, name = words
        plain = name.rstrip("*")
        base = f"struct managed_{plain}" if plain in self.structs else TYPES.get(plain, "int32_t")
        return base + ("*" if modifier or plain != name else "")

    def _parameters(self, parameters):
        return [self._type(each.split()[:-1]) for each in parameters.split(",") if each]

    def _structs(self):
        lines = [HAND_WRITTEN]
        for name, fields in self.structs.items():
            members = " ".join(f"{self._type([kind])} {field};" for kind, field in fields)
            lines.append(f"struct managed_{name} {{ {members} }};")
        return lines

    def header(self):
        """Declares each import, under its C# name too."""
        lines = self._structs()
        for entry, result, name, parameters in self.imports:
            types = ", ".join(self._parameters(parameters)) or "void"
            lines += [f"{self._type([result])} {entry}({types});", f"#define {name} {entry}"]
        return "\n".join(lines)

    def callers(self):
        """Calls each import, in functions that the linker must keep and so must match."""
        lines = ['#include "managed.h"']
        for entry, _, name, parameters in self.imports:
            arguments = ", ".join(f"({kind}){{0}}" for kind in self._parameters(parameters))
            lines.append(
                f"__attribute__((used)) void call_{name}(void) {{ {entry}({arguments}); }}"
            )
        return "\n".join(lines)

    def layout_checks(self):
        """Compiles only if C# lays each struct out as the library does."""
        lines = ["#include <stddef.h>", '#include "syntity.h"', *self._structs()]
        fixed = {
            "Slice": "syn_text",
            "EntityUid": "syn_id",
            "GlobalPose": "syn_pose",
            "NativeValue": "syn_value",
        }
        pairs = fixed | {f"managed_{name}": name for name in self.structs}
        claims = [f"sizeof(struct {ours}) == sizeof({theirs})" for ours, theirs in pairs.items()]
        claims += ["offsetof(syn_value, as) == 8", "sizeof(syn_value) == 24"]
        for name, fields in self.structs.items():
            claims += [
                f"offsetof(struct managed_{name}, {field}) == offsetof({name}, {field})"
                for _, field in fields
            ]
        return "\n".join(lines + [f'_Static_assert({claim}, "{claim}");' for claim in claims])
