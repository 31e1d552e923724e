"""How a view looks, kept while a fix is checked, so that it can be compared with and without it."""

from dataclasses import dataclass, field

from agentic_evals.model.evidence import Screenshot


@dataclass(frozen=True, slots=True)
class Look:
    """Of one element. A colour is None where there is none, or it is not opaque."""

    label: str
    """Its tag and a class. Its words may be somebody's data, and this goes in a pull request."""
    kind: str
    """Equal for the elements that one piece of markup makes."""
    text: str | None
    ground: str | None
    """What lies behind it, or its own background."""
    background: str | None
    border: str | None
    size: tuple[int, int] | None
    """Only of words and controls, since what holds them grows with them."""
    is_field: bool


@dataclass(frozen=True)
class Appearance:
    is_dark: bool
    looks: dict[str, Look] = field(repr=False)
    """By each element's spot and words."""
    screenshot: Screenshot | None = field(repr=False)


Appearances = dict[tuple[str, str | None], Appearance]
"""Of one page, by viewport and state."""
