"""Each language's API has all that any release had, and nothing that is not recorded."""

import functools
import os

import listings
import pytest
from releases import RECORDED, VERSION

pytestmark = pytest.mark.parametrize("language", listings.LISTERS)


@functools.cache
def current(language):
    if language in ("csharp", "unity") and "csharp" not in os.environ["SYNTITY_BINDINGS"]:
        pytest.skip("this build leaves C# out")
    return set(listings.listing(language))


def recorded(version, language):
    lines = set((RECORDED[version] / f"{language}.txt").read_text().splitlines())
    assert lines
    return lines


def refuse(lines, complaint):
    if lines:
        pytest.fail("\n    ".join([complaint, *sorted(lines)]), pytrace=False)


@pytest.mark.parametrize("version", RECORDED)
def test_nothing_is_removed_or_changed(language, version):
    lost = recorded(version, language) - current(language)
    refuse(lost, f"This breaks users of {version}, which has:")


def test_every_addition_is_recorded(language):
    added = current(language) - recorded(VERSION, language)
    refuse(added, "These are new. Record them as docs/compatibility.md says, or hide them:")
