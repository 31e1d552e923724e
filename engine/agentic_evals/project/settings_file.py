"""A JSON file of settings, whose every mistake is reported with its line and its remedy."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import getitem
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel
from pydantic_core import ErrorDetails

from agentic_evals.model.errors import BadInput
from agentic_evals.model.text import shorten, suggest
from agentic_evals.project import jsonc, user_files
from agentic_evals.project.jsonc_places import Step, place_of


class Settings(BaseModel):
    """Its keys are written in camel case, and its docstrings are what an editor shows."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        alias_generator=to_camel,
        use_attribute_docstrings=True,
    )


Read = TypeVar("Read", bound=BaseModel)


def tidied(change: Callable[[str], str]) -> BeforeValidator:
    return BeforeValidator(lambda value: change(value.strip()) if type(value) is str else value)


def slug(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).lower()))


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


ANY_CASE = tidied(str.lower)
ONE_OR_MANY = BeforeValidator(_as_list)
Id = Annotated[str, Field(min_length=1, max_length=80), tidied(slug)]


@dataclass(frozen=True)
class SettingsFile:
    path: Path
    text: str

    @classmethod
    def at(cls, path: Path, megabytes: int = user_files.SETTINGS) -> "SettingsFile":
        return cls(path, user_files.read_text(path, megabytes))

    @cached_property
    def data(self) -> Any:
        data = jsonc.parse(self.text, self.path)
        if isinstance(data, dict):
            data.pop("$schema", None)
        return data

    def read(self, model: type[Read], at: Sequence[Step] = ()) -> Read:
        data = reduce(getitem, at, self.data)
        try:
            return model.model_validate({} if data is None else data)
        except ValidationError as error:
            # A misspelt key also leaves one missing, and it is the spelling that needs fixing.
            first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
            raise self._explained(first, model.model_json_schema(), at) from None

    def where(self, *path: Step) -> str:
        return f"{self.path}:{place_of(self.text, path)}"

    def unknown(
        self, path: Sequence[Step], noun: str, name: str, known: Collection[str]
    ) -> BadInput:
        name = shorten(name, 80)
        return BadInput(
            f'{self.where(*path)} has the unknown {noun} "{name}".', suggest(name, known)
        )

    def _explained(
        self, error: ErrorDetails, schema: dict[str, Any], at: Sequence[Step]
    ) -> BadInput:
        path = [*at, *(step for step in error["loc"] if step != "[key]")]
        key = next((step for step in reversed(path) if isinstance(step, str)), "")
        kind, where = error["type"], self.where(*path)
        if kind == "extra_forbidden":
            return self.unknown(path, "key", key, _keys_at(schema, path[len(at) : -1]))
        if kind == "missing":
            return BadInput(f'{where} has no "{key}".', "Add one.")
        if kind == "literal_error":
            choices = re.findall(r"'([^']*)'", error["ctx"]["expected"])
            noun = "key" if "[key]" in error["loc"] else key
            return self.unknown(path, noun, str(error["input"]), choices)
        expected = re.sub(
            r"^Input should be", "It must be", error["msg"].removeprefix("Value error, ")
        )
        if kind == "model_type" and key:
            keys = ", ".join(f'"{name}"' for name in _keys_at(schema, path[len(at) :]))
            expected = f"It must be a JSON object, between {{ and }}, whose keys are {keys}"
        expected = re.sub(r"valid dictionary.*", "JSON object, between { and }", expected)
        wrong = f'has a wrong "{key}"' if key else "is not as it should be"
        return BadInput(f"{where} {wrong}.", f"{expected.replace('tuple', 'list')}.")


def _keys_at(schema: dict[str, Any], path: Sequence[Step]) -> list[str]:
    node = schema
    for step in path:
        node = node["items"] if isinstance(step, int) else node["properties"][step]
        node = node.get("anyOf", [node])[0]
        node = schema["$defs"][node["$ref"].rpartition("/")[2]] if "$ref" in node else node
    return list(node["properties"])
