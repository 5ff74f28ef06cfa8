"""The `syntity` command that pip installs, which hands over to the program in this package."""

import os
import signal
import subprocess
import sys
from pathlib import Path

from . import _native

# An editable install keeps what is compiled apart from the Python source.
FOLDER = Path(_native.__file__).parent / "bin"


def main() -> int:
    if sys.platform == "win32":
        # Windows has no exec, and gives Ctrl-C to the program too, which answers it.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        return subprocess.call([FOLDER / "syntity.exe", *sys.argv[1:]])
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(FOLDER / "syntity", ["syntity", *sys.argv[1:]])
