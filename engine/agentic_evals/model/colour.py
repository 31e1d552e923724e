"""Colours written as #rrggbb: their contrast by WCAG, their distance and their names."""

import colorsys
import re
from bisect import bisect_left
from functools import lru_cache

from agentic_evals.model.dom import Element

_STEPS = 510
_HUES = (
    (15, "red"),
    (42, "orange"),
    (68, "yellow"),
    (170, "green"),
    (255, "blue"),
    (335, "purple"),
    (360, "red"),
)
_HUES_CALLED = {
    "red": (-25, 20),
    "orange": (10, 50),
    "yellow": (35, 70),
    "green": (65, 180),
    "teal": (150, 200),
    "blue": (175, 265),
    "purple": (235, 320),
    "pink": (290, 370),
}
"""People disagree at the borders, so these overlap."""


def _channels(colour: str) -> tuple[float, float, float]:
    red, green, blue = bytes.fromhex(colour[1:7])
    return red / 255, green / 255, blue / 255


@lru_cache(maxsize=4096)
def read_css(colour: str) -> tuple[str, float] | None:
    """A colour in any CSS syntax as an sRGB screen shows it, with its alpha."""
    from coloraide import Color

    try:
        shown = Color(colour.strip()).convert("srgb").clip()
    except ValueError:
        return None
    channels = (int(value * 255 + 0.5) for value in shown.coords(nans=False))
    return f"#{bytes(channels).hex()}", shown.alpha(nans=False)


def written_like(colour: str, model: str) -> str:
    """A colour in the notation of another, with as few digits as keep it the same on a screen."""
    from coloraide import Color

    function = model.lower().partition("(")[0].removesuffix("a")
    if re.fullmatch(r"[\d.,%\s]+(deg[\d.,%\s]+)?", model):
        channels = written_like(colour, f"{'hsl' if '%' in model else 'rgb'}({model})")
        return channels.partition("(")[2].rstrip(")")
    shown = from_css(colour) or colour
    if function not in ("rgb", "hsl", "oklch", "oklab", "lch", "lab"):
        return shown.upper() if re.fullmatch(r"#[\dA-F]*[A-F][\dA-F]*", model) else shown
    is_legacy = function in ("rgb", "hsl")
    converted = Color(shown if is_legacy else colour).convert(function.replace("rgb", "srgb"))
    percent = function == "hsl" or (
        not is_legacy and [bool(re.match(r"\w+\(\s*[\d.]+%", model)), False, False]
    )
    for digits in range(0 if is_legacy else 3, 7):
        written = converted.to_string(
            precision=digits, rounding="decimal", comma="," in model, percent=percent
        )
        if from_css(written) == shown:
            return written
    return shown


def alpha_of(colour: str) -> float:
    return (read_css(colour) or ("", 0))[1]


def from_css(colour: str) -> str | None:
    """Only if it is opaque."""
    shown, alpha = read_css(colour) or (None, 0)
    return shown if alpha == 1 else None


def hue_name(colour: str) -> str | None:
    """The everyday name of a strong colour."""
    hue, saturation, value = colorsys.rgb_to_hsv(*_channels(colour))
    if saturation < 0.4 or value < 0.3:
        return None
    return next(name for limit, name in _HUES if hue * 360 <= limit)


def could_be_called(colour: str, name: str) -> bool | None:
    """Whether an everyday name, such as "pale grey", fits. None if it is no name that we know."""
    hue, saturation, value = colorsys.rgb_to_hsv(*_channels(colour))
    word = name.split()[-1].replace("gray", "grey") if name.strip() else ""
    if word in _HUES_CALLED:
        start, end = _HUES_CALLED[word]
        return saturation >= 0.08 and value >= 0.15 and (hue * 360 - start) % 360 <= end - start
    is_dull = saturation < 0.35
    greys = {"white": value > 0.88, "grey": 0.15 < value < 0.99, "black": value < 0.3}
    return (is_dull or value < 0.2) and greys[word] if word in greys else None


def distance(first: str, second: str) -> float:
    """The largest difference in any channel, from 0 to 255."""
    return max(abs(a - b) for a, b in zip(_channels(first), _channels(second), strict=True)) * 255


@lru_cache(maxsize=16384)
def difference(first: str, second: str) -> float:
    """As the eye sees it, in Oklab: 0.02 is just noticeable, and black to white is 1."""
    from coloraide import Color

    return Color(first).delta_e(second, method="ok")


def blended(colour: str, alpha: float, behind: str) -> str:
    pairs = zip(_channels(colour), _channels(behind), strict=True)
    return "#" + bytes(round(255 * (own * alpha + b * (1 - alpha))) for own, b in pairs).hex()


@lru_cache(maxsize=4096)
def luminance(colour: str) -> float:
    red, green, blue = (
        value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4
        for value in _channels(colour)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(first: str, second: str) -> float:
    darker, lighter = sorted((luminance(first), luminance(second)))
    return (lighter + 0.05) / (darker + 0.05)


def shown_ratio(first: str, second: str) -> str:
    """Rounded down, so that a pair that fails never reads as one that passes."""
    return f"{int(contrast(first, second) * 100) / 100:g}:1"


@lru_cache(maxsize=1024)
def nearest_passing(colour: str, against: str, ratio: float) -> str | None:
    """The colour of the same hue and the closest lightness that reaches a ratio, if any does."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*_channels(colour))

    def shade(steps: int) -> str:
        moved = min(1.0, max(0.0, lightness + steps / _STEPS))
        channels = colorsys.hls_to_rgb(hue, moved, saturation)
        return "#" + bytes(round(value * 255) for value in channels).hex()

    def passes(steps: int) -> bool:
        return contrast(shade(steps), against) >= ratio

    if passes(0):
        return shade(0)
    # Whichever way one goes from a shade that fails, every shade after the first to pass does so.
    ways = (way for way in (range(0, -_STEPS - 1, -1), range(_STEPS + 1)) if passes(way[-1]))
    firsts = [way[bisect_left(way, True, key=passes)] for way in ways]
    return shade(min(firsts, key=abs)) if firsts else None


def required_contrast(element: Element, is_enhanced: bool = False) -> float:
    size = element.pixels("font-size")
    is_large = size >= 24 or (size >= 18.66 and element.pixels("font-weight") >= 700)
    if is_enhanced:
        return 4.5 if is_large else 7
    return 3 if is_large else 4.5
