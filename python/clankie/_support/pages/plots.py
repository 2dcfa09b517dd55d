"""Line plots, as inline SVG."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence

from markupsafe import Markup

Point = tuple[float, float]

_WIDTH, _HEIGHT = 540, 220
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 520, 12, 182
_COLOURS = 6


class Series:
    """At most 512 evenly spaced points of any number, and the last. For curves that only rise."""

    def __init__(self) -> None:
        self._kept: list[Point] = []
        self._last: Point | None = None
        self._count, self._stride = 0, 1

    def add(self, x: float, y: float) -> None:
        self._last = (x, y)
        if self._count % self._stride == 0:
            self._kept.append(self._last)
            if len(self._kept) == 512:
                self._kept, self._stride = self._kept[::2], 2 * self._stride
        self._count += 1

    @property
    def points(self) -> list[Point]:
        return [*self._kept, self._last] if self._last else []


def compact(value: float) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= size:
            return f"{value / size:g}{suffix}"
    return f"{value:g}"


def line_plot(
    title: str,
    lines: Mapping[str, Sequence[Point]],
    *,
    x_label: str = "turn",
    y_label: str = "",
    y_text: Callable[[float], str] = compact,
    marks: Sequence[tuple[float, str]] = (),
    bands: Sequence[tuple[float, float, str]] = (),
) -> Markup:
    """A card with a plot whose axes start at 0. `marks` and `bands` are named places along x."""
    points = [point for line in lines.values() for point in line]
    right = max((x for x, _ in points), default=0) or 1
    top = max((y for _, y in points), default=0) or 1
    rise = _step(top, whole=all(y == int(y) for _, y in points))
    top = math.ceil(top / rise) * rise

    def across(x: float) -> str:
        return f"{_LEFT + (_RIGHT - _LEFT) * x / right:.1f}"

    def up(y: float) -> str:
        return f"{_BOTTOM - (_BOTTOM - _TOP) * y / top:.1f}"

    def shapes() -> Iterator[Markup]:
        for first, last, name in bands:
            outline = f"M{across(first)} {_TOP}H{across(last)}V{_BOTTOM}H{across(first)}z"
            yield Markup('<path class="band" d="{}"><title>{}</title></path>').format(outline, name)
        for y in _ticks(top, rise):
            yield Markup('<path class="grid" d="M{} {}H{}"/>').format(_LEFT, up(y), _RIGHT)
            yield _text(_LEFT - 8, float(up(y)) + 4, "end", y_text(y))
        for x in _ticks(right, _step(right, whole=True)):
            yield _text(across(x), _BOTTOM + 17, "middle", compact(x))
        yield _text((_LEFT + _RIGHT) / 2, _HEIGHT - 4, "middle", x_label)
        if y_label:
            label = _text(-(_TOP + _BOTTOM) / 2, -8, "middle", y_label)
            yield Markup('<g transform="rotate(-90)">{}</g>').format(label)
        for x, name in marks:
            yield Markup(
                '<g><title>{0}</title><path class="mark" d="M{1} {2}V{3}"/>'
                '<circle cx="{1}" cy="{2}" r="4"/></g>'
            ).format(name, across(x), _TOP, _BOTTOM)
        for index, line in enumerate(lines.values()):
            path = " ".join(f"{across(x)},{up(y)}" for x, y in line)
            yield Markup('<polyline style="{}" points="{}"/>').format(_colour(index), path)

    margin = 24 if y_label else 0
    keys = (
        Markup('<span class="key" style="{}">{}</span>').format(_colour(index), name)
        for index, name in enumerate(lines)
    )
    return Markup(
        '<figure class="card plot"><figcaption><h3>{0}</h3>{1}</figcaption>'
        '<svg viewBox="{5} 0 {2} {3}" role="img" aria-label="{0}">{4}</svg></figure>'
    ).format(title, Markup().join(keys), _WIDTH + margin, _HEIGHT, Markup().join(shapes()), -margin)


def _step(span: float, *, whole: bool) -> float:
    """1, 2 or 5 times a power of ten, such that at most five cover `span`."""
    power = 10.0 ** math.floor(math.log10(max(span, 1e-9) / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor * 5.0001 >= span)
    return max(step, 1) if whole else step


def _ticks(end: float, step: float) -> list[float]:
    return [step * index for index in range(int(end / step + 1e-6) + 1)]


def _text(x: object, y: float, anchor: str, text: str) -> Markup:
    return Markup('<text x="{}" y="{:.1f}" text-anchor="{}">{}</text>').format(x, y, anchor, text)


def _colour(index: int) -> str:
    return f"--series:var(--series-{index % _COLOURS})"
