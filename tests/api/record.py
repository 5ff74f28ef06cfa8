"""Records the API for `./dev record-release`.

Usage: record.py RELEASE_FOLDER LIBRARY_WITH_DEBUG_INFORMATION
"""

import shutil
import sys
from pathlib import Path

import abi
import listings
from releases import HERE, INCLUDE


def main(release, library):
    files = {f"{each}.txt": "\n".join(listings.listing(each)) + "\n" for each in listings.LISTERS}
    files["abi.xml"] = abi.dump(library)
    files["program.c"] = (HERE / "program.c").read_text()

    folder = Path(release) / "api"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(INCLUDE, folder / "include")
    for name, text in files.items():
        (folder / name).write_text(text)


if __name__ == "__main__":
    main(*sys.argv[1:])
