"""Usage: notices.py FILE. Writes the licences of the third-party code in the packages.

The texts come from the Debian packages that the code itself comes from, so they cannot go stale.
"""

import re
import subprocess
import sys
from pathlib import Path

LIBRARY = "in the library and the program"
PROGRAM = "with the program"

# The name, the Debian package whose copyright file covers it, and where it is.
COMPONENTS = [
    ("cJSON", "libcjson-dev", LIBRARY),
    ("Duktape", "duktape-dev", LIBRARY),
    ("libcurl", "libcurl4-openssl-dev", f"{LIBRARY}, on Linux and Windows"),
    ("OpenSSL", "libssl-dev", f"{LIBRARY}, on Linux"),
    ("Emscripten", "emscripten", "in the WebAssembly module and its loader"),
    ("mingw-w64", "mingw-w64-common", f"{LIBRARY}, on Windows"),
    ("libwebsockets", "libwebsockets-dev", PROGRAM),
    ("SQLite", "libsqlite3-dev", PROGRAM),
    ("libjwt", "libjwt-dev", f"{PROGRAM}, on Linux"),
    ("Jansson", "libjansson4", f"{PROGRAM}, on Linux"),
    ("libb64", "libb64-0d", f"{PROGRAM}, on Linux"),
    ("nats.c", "libnats-dev", f"{PROGRAM}, on Linux"),
    ("protobuf-c", "libprotobuf-c1", f"{PROGRAM}, on Linux"),
    ("libcap", "libcap2", f"{PROGRAM}, on Linux"),
]

INTRODUCTION = """Third-party notices

Syntity's packages hold the software below, each under its own licence. A package may hold only
some of it. The source of each is the Debian source package named, from https://sources.debian.org.
"""


def section(title: str, text: str) -> str:
    rule = "=" * 79
    return f"\n{rule}\n{title}\n{rule}\n\n{text.strip()}\n"


def describe(name: str, package: str, place: str) -> str:
    source = subprocess.check_output(
        ["dpkg-query", "--show", "--showformat=${source:Package}", package], text=True
    )
    text = Path("/usr/share/doc", package, "copyright").read_text(encoding="utf-8")
    return section(f"{name}, {place}\nSource package: {source}", text)


def cited_licences(text: str) -> list[str]:
    """Gives the texts that Debian's files point to instead of quoting."""
    cited = sorted(set(re.findall(r"/usr/share/common-licenses/[\w.-]*\w", text)))
    return [section(path, Path(path).read_text(encoding="utf-8")) for path in cited]


def main(output: Path) -> None:
    text = INTRODUCTION + "".join(describe(*component) for component in COMPONENTS)
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(text + "".join(cited_licences(text)), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
