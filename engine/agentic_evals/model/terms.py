"""The scales and small values that every layer shares."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, Self, TypeVar, cast, dataclass_transform, get_args

from pydantic import BaseModel, ConfigDict
from pydantic.dataclasses import dataclass

Kind = TypeVar("Kind")
Severity = Literal["critical", "serious", "moderate", "minor"]
Effort = Literal["small", "medium", "large"]
Priority = Literal["P0", "P1", "P2", "P3"]
Verdict = Literal["violation", "advice", "unsure"]
Basis = Literal["measured", "judged"]
History = Literal["new", "persistent", "regression"]
Level = Literal["A", "AA", "AAA"]
PresetId = Literal["quick-scan", "full-review", "deep-dive", "a11y-focus"]
Viewports = Literal["all", "widest", "narrowest", "ends"]
Agent = Literal[
    "accessibility",
    "responsive-design",
    "performance-perception",
    "visual-design",
    "content-copy",
    "ux-heuristics",
    "information-architecture",
    "code-quality",
]

SEVERITIES: tuple[Severity, ...] = get_args(Severity)
EFFORTS: tuple[Effort, ...] = get_args(Effort)
PRIORITIES: tuple[Priority, ...] = get_args(Priority)
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
LEVELS: tuple[Level, ...] = get_args(Level)
AGENTS: tuple[str, ...] = get_args(Agent)

HISTORY_WORDS: dict[History, str] = {
    "new": "new",
    "persistent": "seen before",
    "regression": "back again",
}


def within(level: Level, ceiling: Level) -> bool:
    return LEVELS.index(level) <= LEVELS.index(ceiling)


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


_NO_FIELDS: set[str] = set()


class Plentiful(Frozen):
    """Of which a run holds very many. It does not keep which fields were given, to save room."""

    def model_post_init(self, _: Any) -> None:
        object.__setattr__(self, "__pydantic_fields_set__", _NO_FIELDS)

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        copy = super().model_copy(update=update, deep=deep)
        copy.model_post_init(None)
        return copy


@dataclass_transform(frozen_default=True, kw_only_default=True)
def compact(cls: type[Kind]) -> type[Kind]:
    """For what a report holds by the hundred thousand. It takes a third of a model's room.

    Its build is not deferred, since only a model's is safe between threads.
    """
    return cast(type[Kind], dataclass(cls, frozen=True, slots=True, kw_only=True))


class Viewport(NamedTuple):
    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"


def among(offered: Sequence[Viewport], which: Viewports) -> tuple[Viewport, ...]:
    widest, narrowest = max(offered), min(offered)
    choices = {"widest": [widest], "narrowest": [narrowest], "ends": [widest, narrowest]}
    return tuple(viewport for viewport in offered if viewport in choices.get(which, offered))


class Box(NamedTuple):
    """A rectangle in CSS pixels."""

    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    def moved(self, across: float, down: float) -> "Box":
        return Box(self.x + across, self.y + down, self.width, self.height)

    def grown(self, by: float) -> "Box":
        return Box(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)

    def shares_column(self, other: "Box") -> bool:
        return self.x < other.right and other.x < self.right

    def overlaps(self, other: "Box") -> bool:
        return self.shares_column(other) and self.y < other.bottom and other.y < self.bottom

    def shares_line(self, other: "Box") -> bool:
        return self.y < other.bottom - 4 and other.y < self.bottom - 4

    def comes_before(self, other: "Box", right_to_left: bool) -> bool:
        """Whether it is read first: earlier on the same line, or higher in the same column."""
        if self.shares_line(other):
            return self.x >= other.right - 1 if right_to_left else self.right <= other.x + 1
        return self.bottom <= other.y + 4 and self.shares_column(other)

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x <= self.right and self.y <= y <= self.bottom
