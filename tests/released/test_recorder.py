"""The next release can be recorded, and an earlier one is not overwritten by a slip."""

import subprocess
import sys

from released_support import HERE, RELEASES


def record(folder):
    command = [sys.executable, HERE / "record.py", folder]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.stat().st_size}


def test_it_writes_all_that_the_last_release_has(tmp_path):
    done = record(tmp_path / "next")
    assert done.returncode == 0, done.stderr
    for part in ("formats", "manual"):
        assert files_in(tmp_path / "next" / part) >= files_in(RELEASES[-1].parent / part)


def test_it_refuses_a_folder_that_exists(tmp_path):
    refused = record(tmp_path)
    assert (refused.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "exists" in refused.stderr
