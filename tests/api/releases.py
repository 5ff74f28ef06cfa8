"""Where the headers are, and what was recorded of each release's API."""

import re
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
INCLUDE = ROOT / "capi/include"
VERSION = re.search(r'#define SYN_VERSION "(.*)"', (INCLUDE / "syntity/base.h").read_text())[1]

#: The folder of each recorded version. That of VERSION must be among them.
RECORDED = {
    name: ROOT / "tests/released" / name / "api"
    for name in sorted({VERSION, *(path.name for path in ROOT.glob("tests/released/[0-9]*"))})
}
