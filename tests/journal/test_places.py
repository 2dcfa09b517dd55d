from datetime import UTC, datetime

import pytest

from clankie.journal.places import timestamp


@pytest.mark.parametrize(
    ("microsecond", "text"), [(0, "000"), (1, "000"), (50_000, "050"), (999_999, "999")]
)
def test_a_timestamp_always_has_three_decimals(microsecond, text):
    moment = datetime(2026, 1, 2, 3, 4, 5, microsecond, UTC)
    assert timestamp(moment) == f"2026-01-02T03:04:05.{text}Z"
