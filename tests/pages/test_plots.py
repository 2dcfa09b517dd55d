import re

import pytest

from clankie._support.pages import duration
from clankie._support.pages.plots import Series, line_plot


def test_a_series_keeps_its_ends_and_an_even_few_between():
    series = Series()
    for x in range(100_000):
        series.add(x, 2 * x)
    *even, last = series.points
    assert 256 <= len(even) <= 512
    assert (even, last) == ([(x, 2 * x) for x in range(0, 100_000, 256)], (99_999, 199_998))


@pytest.mark.parametrize(
    ("top", "labels"),
    [(0, "0 1"), (3, "0 1 2 3"), (0.25, "0 0.05 0.1 0.15 0.2 0.25"), (5200, "0 2k 4k 6k")],
)
def test_the_axis_has_round_numbers_that_cover_the_line(top, labels):
    plot = line_plot("t", {"a": [(0, 0), (1, top)]})
    assert re.findall(r'"end">([^<]*)', plot) == labels.split()


def test_durations_carry():
    assert [*map(duration, (1.24, 59.99, 3599.7))] == ["1.2 s", "1 min 0 s", "1 h 0 min"]
