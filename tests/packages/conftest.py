import shutil
import subprocess

import pytest
from package_support import ROOT, Server


@pytest.fixture
def folder(tmp_path):
    """An empty folder outside the checkout."""
    assert ROOT not in tmp_path.parents
    return tmp_path


@pytest.fixture
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """A git repository of the checkout's files as they are now, committed or not."""
    copy = tmp_path_factory.mktemp("repository")
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, copy / name)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for words in ("init -q -b main", "add -A", "commit -q --no-gpg-sign -m Copy"):
        subprocess.run([*git, *words.split()], cwd=copy, check=True)
    return copy
