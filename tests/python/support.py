"""Paths and helpers that several test files use."""

import contextlib
import struct
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import syntity

ROOT = Path(__file__).resolve().parents[2]
EFFECTS = ROOT / "samples/effects.json"
SCENARIOS = ROOT / "tests/scenarios"
COMPONENTS = SCENARIOS / "schema/components.json"


def narrow(number):
    """Rounds to the 32 bits of a float property."""
    return struct.unpack("f", struct.pack("f", number))[0]


@contextlib.contextmanager
def refused(status, match=None, kind=syntity.Error):
    with pytest.raises(kind, match=match) as caught:
        yield caught
    assert caught.value.status == status, caught.value


def run_python(*arguments, **options):
    """Runs another Python, which must exit cleanly and silently on stderr, and gives its output."""
    done = subprocess.run(
        [sys.executable, "-X", "dev", *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
        **options,
    )
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout


def run_source(source, *arguments, **options):
    return run_python("-c", textwrap.dedent(source), *arguments, **options)
