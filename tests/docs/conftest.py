import shutil
import sys

import pytest
from manual import ROOT
from terminal import Terminal

sys.path.append(str(ROOT / "tests/server"))


@pytest.fixture
def terminal(tmp_path):
    """In a folder that has the schemas which the manual names."""
    for file in ("samples/effects.json", "schemas/spatial.json"):
        shutil.copy(ROOT / file, tmp_path)
    with Terminal(tmp_path) as opened:
        for name in ("SYNTITY_SECRET", "SYNTITY_TOKEN"):
            opened.environment.pop(name, None)
        yield opened
