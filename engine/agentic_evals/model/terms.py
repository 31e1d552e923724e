"""The scales and small values that every layer shares."""

from typing import Literal, NamedTuple, get_args

from pydantic import BaseModel, ConfigDict

Severity = Literal["critical", "serious", "moderate", "minor"]
Effort = Literal["small", "medium", "large"]
Priority = Literal["P0", "P1", "P2", "P3"]
Verdict = Literal["violation", "advice", "unsure"]
Basis = Literal["measured", "judged"]
History = Literal["new", "persistent", "regression"]
Level = Literal["A", "AA", "AAA"]

SEVERITIES: tuple[Severity, ...] = get_args(Severity)
EFFORTS: tuple[Effort, ...] = get_args(Effort)
PRIORITIES: tuple[Priority, ...] = get_args(Priority)
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
LEVELS: tuple[Level, ...] = get_args(Level)

HISTORY_WORDS: dict[History, str] = {
    "new": "new",
    "persistent": "seen before",
    "regression": "back again",
}


def within(level: Level, ceiling: Level) -> bool:
    return LEVELS.index(level) <= LEVELS.index(ceiling)


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Viewport(NamedTuple):
    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"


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

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x <= self.right and self.y <= y <= self.bottom
