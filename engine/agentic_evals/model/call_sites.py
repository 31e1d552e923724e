"""What a development build says of the tags that made an element."""

from dataclasses import dataclass

from pydantic import TypeAdapter, ValidationError


@dataclass(frozen=True, slots=True)
class CallSite:
    """One tag in a component. An element has its own first, then the uses of each component."""

    name: str
    """Empty where the framework does not name a component."""
    file: str | None
    """None if the framework has lost track of it."""
    line: int | None = None
    """From 0, as the column is. Vue gives neither."""
    column: int = 0
    is_compiled: bool = False
    """The position is in the script at the address `file`, and needs its source map."""
    may_be_shifted: bool = False
    """Vite counts the lines of its preamble in the positions that React 18 keeps."""
    props: tuple[tuple[str, str | None], ...] = ()
    """With the values that are text."""
    around: tuple[tuple[str, str], ...] = ()
    """The elements of the same template that hold it, each as its tag and its classes."""
    text: str = ""
    rank: int = -1
    twins: int = 0
    """How many of its siblings have its name. `rank` is which of them it is."""


_CHAIN = TypeAdapter(tuple[CallSite, ...])


def chain_from(described: object) -> tuple[CallSite, ...]:
    """A page's own scripts can send anything."""
    try:
        return _CHAIN.validate_python(described)
    except ValidationError:
        return ()
