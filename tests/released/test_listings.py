"""Today's program offers all that each release did."""

import listings
import pytest
from released_support import each_release, read_lines


@each_release
@pytest.mark.parametrize("name", listings.LISTINGS)
def test_nothing_is_gone(release, name):
    released = read_lines(release / f"{name}.txt")
    assert released
    assert sorted(set(released) - set(listings.listing(name, release))) == []


@each_release
def test_a_script_does_the_same(release):
    source = (release / "tour.js").read_text(encoding="utf-8")
    assert listings.run_script(release, source) == read_lines(release / "tour.txt")
