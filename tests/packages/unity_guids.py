"""Usage: unity_guids.py TARBALL. Prints the GUID and the path of each asset in a Unity package."""

import re
import sys
import tarfile


def read_guids(tarball):
    """Gives each asset's GUID by its path."""
    with tarfile.open(tarball) as archive:
        return {
            member.name.removeprefix("package/").removesuffix(".meta"): re.search(
                r"^guid: ([0-9a-f]{32})$", archive.extractfile(member).read().decode(), re.MULTILINE
            )[1]
            for member in archive
            if member.name.endswith(".meta")
        }


if __name__ == "__main__":
    for path, guid in sorted(read_guids(sys.argv[1]).items()):
        print(guid, path)
