"""The next release can be recorded, and the last one is not overwritten by a slip."""

import subprocess
import sys

from released_support import HERE, RELEASES


def record(*words):
    command = [sys.executable, HERE / "record.py", *words]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_it_replaces_a_recording_only_when_told_to(tmp_path):
    earlier = tmp_path / "formats" / "earlier.txt"
    earlier.parent.mkdir()
    earlier.touch()
    refused = record(tmp_path)
    assert (refused.returncode, list(earlier.parent.iterdir())) == (1, [earlier])
    assert "--replace" in refused.stderr

    done = record(tmp_path, "--replace")
    assert done.returncode == 0, done.stderr
    assert not earlier.exists()
    assert all((earlier.parent / file.name).stat().st_size for file in RELEASES[0].iterdir())
