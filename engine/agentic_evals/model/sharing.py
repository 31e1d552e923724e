"""One object for equal values, of which a large page holds tens of thousands."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator

Value = TypeVar("Value", bound=Hashable)


def shared(value: Value) -> Value:
    """An equal value that was met lately, or else this one. Unlike sys.intern, it forgets."""
    first: Value = _first_met(value)
    return first


@lru_cache(maxsize=8192, typed=True)
def _first_met(value: Hashable) -> Any:
    return value


Shared = Annotated[Value, AfterValidator(_first_met)]
"""A field whose value recurs from one instance to the next."""
