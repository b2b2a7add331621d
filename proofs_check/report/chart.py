"""Small SVG pictures, made of pieces that many views of an explorable can share.

A piece carries no colours, only a ``style``: classes of ``pictures.css``, such as "line bound".
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from html import escape
from typing import Any, SupportsFloat

from theory.support.formatting import show, show_exp

WIDTH, HEIGHT = 520, 340
"""The size of every explorable's picture, in pixels. Coordinates start at the top left corner."""

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number_text(value: Fraction | float) -> str:
    """A number to three digits, as a book would print it.

    >>> number_text(1253.2), number_text(-0.03521), number_text(Fraction(3, 10**800))
    ('1,250', '−0.0352', '3 × 10⁻⁸⁰⁰')
    """
    return _as_printed(show(value if isinstance(value, Fraction) else float(value), 3))


def exp_text(log_value: float) -> str:
    """exp(log_value) in the same form, even if a float cannot hold it."""
    return _as_printed(show_exp(log_value, 3))


def _as_printed(number: str) -> str:
    if "exp" in number:  # So far out, even the exponent has one.
        return number.replace("-", "−")
    digits, _, power = number.partition("e")
    if power and 0 < int(power) < 6:
        return _as_printed(f"{float(number):,.0f}")
    return digits.replace("-", "−") + (f" × 10{str(int(power)).translate(_SUPERSCRIPTS)}" if power else "")


def element(tag: str, style: str, content: str = "", **attributes: object) -> str:
    """One SVG element.

    >>> element("circle", "dot", cx=1.26, data_set="n=2")
    "<circle class='dot' cx='1.3' data-set='n=2'/>"
    """
    written = "".join(f" {name.replace('_', '-')}='{_text(value)}'" for name, value in attributes.items())
    return f"<{tag} class='{style}'{written}{f'>{content}</{tag}>' if content else '/>'}"


def text(x: float, y: float, words: object, style: str = "") -> str:
    """Words centred on a point, unless the style says "start" or "end". E_in gets its subscript."""
    lowered = r"<tspan class='subscript' dy='4'>\1</tspan><tspan dy='-4'>\2</tspan>"
    return element("text", style, re.sub(r"_(\w+)([^_]*)", lowered, escape(str(words))), x=x, y=y)


def box(x: float, y: float, width: float, height: float, style: str, **attributes: object) -> str:
    return element("rect", style, "", x=x, y=y, width=width, height=height, **attributes)


def mark(x: float, y: float, label: int, size: float = 7) -> str:
    """A labelled point: a circle for +1 and a cross for -1."""
    if label > 0:
        return element("circle", "plus", cx=x, cy=y, r=size)
    arm = _text(1.7 * size)
    start = f"M{_text(x - 0.85 * size)} {_text(y - 0.85 * size)}"
    return element("path", "minus", d=f"{start}l{arm} {arm}m0-{arm}l-{arm} {arm}")


def discs(centers: Iterable[Any], diameter: float, style: str) -> str:
    """Many equal discs in one short element: strokes of no length, with round ends."""
    moves = "".join(f"M{x:.0f} {y:.0f}h0" for x, y in centers)
    return element("path", f"discs {style}", d=moves, stroke_width=diameter)


def _text(value: object) -> str:
    return f"{round(value, 1):g}" if isinstance(value, float) else escape(str(value))


@dataclass(frozen=True)
class Axis:
    """A range of values. They are spaced by their logarithms if ``log``, and else by ``scale``."""

    low: float
    high: float
    label: str = ""
    ticks: Sequence[float] = ()
    log: bool = False
    scale: Callable[[float], float] = float

    def share(self, value: SupportsFloat) -> float:
        """How far along the axis a value lies: 0 at ``low`` and 1 at ``high``."""
        scale = (lambda v: math.log(min(max(v, 1e-300), 1e300))) if self.log else self.scale
        return (scale(float(value)) - scale(self.low)) / (scale(self.high) - scale(self.low))

    def name(self, tick: float) -> str:
        if self.log and not 0.01 <= tick <= 1000:
            return _power_text(round(math.log10(tick)))
        return number_text(tick)


class PowerAxis(Axis):
    """An axis whose values are exponents of 10, for numbers that no float can hold."""

    def name(self, tick: float) -> str:
        return number_text(10**tick) if abs(tick) <= 2 else _power_text(round(tick))


def _power_text(exponent: int) -> str:
    return "10" + str(exponent).translate(_SUPERSCRIPTS)


def round_ticks(low: float, high: float) -> list[float]:
    """A few round numbers from low to high.

    >>> round_ticks(-37, 4)
    [-30, -20, -10, 0]
    """
    unit = 10 ** math.floor(math.log10((high - low) / 6))
    step = next(unit * factor for factor in (1, 2, 5, 10) if (high - low) / (unit * factor) <= 6)
    return [step * count for count in range(math.ceil(low / step), math.floor(high / step) + 1)]


@dataclass(frozen=True)
class Chart:
    """Two axes and the pixels that they span. What lies outside them is cut off."""

    x: Axis
    y: Axis
    left: float = 72
    top: float = 38
    width: float = WIDTH - 102
    height: float = HEIGHT - 92

    def at(self, x: SupportsFloat, y: SupportsFloat) -> tuple[float, float]:
        return self.left + self.width * self.x.share(x), self.top + self.height * (1 - self.y.share(y))

    def axes(self) -> str:
        """The grid, the ticks and the axes' names."""
        bottom = self.top + self.height
        right = self.left + self.width
        across = {self.x.name(tick): self.at(tick, self.y.low)[0] for tick in self.x.ticks}
        up = {self.y.name(tick): self.at(self.x.low, tick)[1] for tick in self.y.ticks}
        pieces = [
            *(element("line", "grid", x1=x, x2=x, y1=self.top, y2=bottom) for x in across.values()),
            *(element("line", "grid", x1=self.left, x2=right, y1=y, y2=y) for y in up.values()),
            *(text(x, bottom + 17, tick, "faint") for tick, x in across.items()),
            *(text(self.left - 7, y, tick, "faint end") for tick, y in up.items()),
            element("line", "axis", x1=self.left, x2=right, y1=bottom, y2=bottom),
            text(self.left + self.width / 2, bottom + 39, self.x.label),
            text(12, self.top - 21, self.y.label, "start"),
        ]
        return "".join(pieces)

    def path(self, points: Iterable[Any], style: str, closed: bool = False) -> str:
        """A line through (x, y) pairs, or the polygon that they span."""
        corners = " ".join(f"{_text(x)},{_text(y)}" for x, y in (self.at(*point) for point in points))
        window = {"x": self.left, "y": self.top, "width": self.width, "height": self.height}
        shape = element("polygon" if closed else "polyline", style, points=corners)
        return element("svg", "", shape, viewBox=" ".join(map(_text, window.values())), **window)

    def curve(self, values: Mapping[Any, Any], style: str) -> str:
        return self.path(values.items(), f"line {style}")

    def segments(self, pairs: Iterable[Any], style: str) -> str:
        """A straight line between each pair of points."""
        moves = (
            "M{:.0f} {:.0f} {:.0f} {:.0f}".format(*self.at(*start), *self.at(*end)) for start, end in pairs
        )
        return element("path", style, d="".join(moves))

    def dots(self, points: Iterable[Any], style: str, radius: float = 4) -> str:
        """A dot at each (x, y) pair."""
        centers = (self.at(*point) for point in points)
        return "".join(element("circle", style, cx=x, cy=y, r=radius) for x, y in centers)

    def marks(self, points: Iterable[Any], labels: Iterable[int], size: float = 7) -> str:
        """A circle or a cross at each point, by its label."""
        return "".join(mark(*self.at(*point), y, size) for point, y in zip(points, labels, strict=True))

    def bars(self, heights: Mapping[Any, Any], width: float, style: str) -> str:
        """A bar of each height, centred on its place. The width is in the units of the x axis."""
        outlines = ""
        for place, height in heights.items():
            left, bottom = map(_text, self.at(place - width / 2, 0))
            right, top = map(_text, self.at(place + width / 2, height))
            outlines += f"M{left} {bottom}V{top}H{right}V{bottom}" if top != bottom else ""
        return element("path", f"bar {style}", d=outlines)

    def band(self, low: SupportsFloat, high: SupportsFloat, style: str) -> str:
        """A tint between two values of x."""
        left, right = (self.at(x, self.y.low)[0] for x in (low, high))
        return box(left, self.top, right - left, self.height, style)

    def text(self, x: SupportsFloat, y: SupportsFloat, words: object, style: str = "") -> str:
        return text(*self.at(x, y), words, style)

    def cursor(self, x: SupportsFloat, style: str = "cursor") -> str:
        """A vertical line, to show where a slider stands."""
        place = self.at(x, self.y.low)[0]
        return element("line", style, x1=place, x2=place, y1=self.top, y2=self.top + self.height)

    def boundary(self, weights: Sequence[SupportsFloat], style: str) -> str:
        """The line bias + w1 x + w2 y = 0, if there is one."""
        return self.path(self._half_plane(weights, 1)[:2], style) if any(weights[1:]) else ""

    def sides(self, weights: Sequence[SupportsFloat]) -> str:
        """The line of :meth:`boundary`, with a tint on either side."""
        if not any(weights[1:]):
            style = "plus-side" if float(weights[0]) > 0 else "minus-side"
            return box(self.left, self.top, self.width, self.height, style) if weights[0] else ""
        plus, minus = (self._half_plane(weights, side) for side in (1, -1))
        tints = self.path(plus, "plus-side", closed=True) + self.path(minus, "minus-side", closed=True)
        return tints + self.boundary(weights, "line fit")

    def _half_plane(self, weights: Sequence[SupportsFloat], side: int) -> list[tuple[float, float]]:
        """A rectangle that covers what shows of one side. Its first two corners lie on the line."""
        bias, w1, w2 = (float(w) / math.hypot(*map(float, weights[1:])) for w in weights)
        far = 2 * max(map(abs, (self.x.low, self.x.high, self.y.low, self.y.high))) + abs(bias)
        corners = (-far, -bias), (far, -bias), (far, side * far - bias), (-far, side * far - bias)
        return [(across * w1 - along * w2, across * w2 + along * w1) for along, across in corners]


def plane(half_height: float) -> Chart:
    """A whole picture as a piece of the plane around the origin, with equal scales."""
    half_width = half_height * WIDTH / HEIGHT
    return Chart(Axis(-half_width, half_width), Axis(-half_height, half_height), 0, 0, WIDTH, HEIGHT)
