"""Whatever a release offered is still offered. Add to tests/kept, and never change it."""

import json
from pathlib import Path

import pytest

from surface import PARTS, REQUIRED

RELEASES = sorted((Path(__file__).parent / "kept").glob("*/surface.json"))


def breaks(old, new, where=""):
    """What is gone or changed, and what is newly required of a caller."""
    if isinstance(old, list):
        yield from (f"{where} no longer has {word!r}" for word in old if word not in new)
    elif not isinstance(old, dict):
        if old not in (new, REQUIRED):
            yield f"{where} was {old}, and is {new}"
    else:
        for key in old:
            if key in new:
                yield from breaks(old[key], new[key], f"{where}/{key}")
            else:
                yield f"{where}/{key} is gone"
        for key in new.keys() - old.keys():
            if isinstance(new[key], dict) and new[key].get("default") == REQUIRED:
                yield f"{where}/{key} is new, and required"


@pytest.mark.parametrize("part", PARTS)
def test_nothing_that_a_release_offered_is_broken(part):
    now = json.loads(json.dumps(PARTS[part]()))
    assert RELEASES
    for release in RELEASES:
        assert list(breaks(json.loads(release.read_bytes())[part], now)) == []


def test_each_kind_of_break_is_found():
    old = {"walk": {"x": {"place": 0}, "how": {"words": ["run", "hop"]}}, "flee": {}}
    new = {"walk": {"x": {"place": 1}, "how": {"words": ["run"]}, "z": {"default": REQUIRED}}}
    assert list(breaks(old, new)) == [
        "/walk/x/place was 0, and is 1",
        "/walk/how/words no longer has 'hop'",
        "/walk/z is new, and required",
        "/flee is gone",
    ]
