import shutil
import subprocess
import sys

import pytest
from package_support import DIST, ROOT, Server, user_environment

sys.path.append(str(ROOT / "tests/docs"))
from terminal import Terminal


@pytest.fixture
def folder(tmp_path):
    """An empty folder outside the checkout."""
    assert ROOT not in tmp_path.parents
    return tmp_path


@pytest.fixture
def terminal(folder):
    """For the manual's commands, in a folder that has the packages where it says."""
    (folder / "packages").symlink_to(DIST)
    environment = user_environment(PIP_NO_INDEX=1, NO_COLOR=1, npm_config_prefer_offline="true")
    environment |= {"npm_config_audit": "false", "npm_config_fund": "false"}
    with Terminal(folder, environment) as opened:
        yield opened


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
