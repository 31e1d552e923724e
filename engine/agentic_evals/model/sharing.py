"""One object for equal values, of which a large page holds tens of thousands."""

from collections.abc import Hashable, Mapping
from functools import lru_cache
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator

Value = TypeVar("Value", bound=Hashable)


def shared(value: Value) -> Value:
    """An equal value that was met lately, or else this one. Unlike sys.intern, it forgets."""
    first: Value = _first_met(value)
    return first


def shared_mapping(data: Mapping[str, Any]) -> Mapping[str, Any]:
    """Likewise for a JSON object, unless it holds another or a list."""
    try:
        return _mapping_of(tuple(data.items()))
    except TypeError:
        return data


@lru_cache(maxsize=1024)
def _mapping_of(pairs: tuple[tuple[str, Hashable], ...]) -> Mapping[str, Any]:
    return {name: _first_met(value) for name, value in pairs}


@lru_cache(maxsize=8192, typed=True)
def _first_met(value: Hashable) -> Any:
    return value


Shared = Annotated[Value, AfterValidator(_first_met)]
"""A field whose value recurs from one instance to the next."""
