"""The trend as stacked bars, measured in hundredths of the chart so that it fits any width."""

from collections.abc import Sequence
from typing import NamedTuple

from agentic_evals.model.report import RunSummary
from agentic_evals.model.terms import PRIORITIES

_RUNS_SHOWN = 12
_BASE, _TALLEST = 98, 84
_WIDEST_STEP = 14


class Block(NamedTuple):
    priority: str
    y: float
    height: float


class Bar(NamedTuple):
    run: RunSummary
    x: float
    width: float
    top: float
    blocks: list[Block]
    """None for an incomplete run, whose low count would look like progress."""


def chart(runs: Sequence[RunSummary]) -> list[Bar]:
    runs = runs[-_RUNS_SHOWN:]
    unit = _TALLEST / max([1, *(run.total for run in runs if run.complete)])
    step, bars = min(100 / max(len(runs), 1), _WIDEST_STEP), []
    for number, run in enumerate(runs):
        top, blocks = float(_BASE), []
        for priority in PRIORITIES if run.complete else ():
            if height := run.priorities[priority] * unit:
                top -= height
                blocks.append(Block(priority, round(top, 2), round(height, 2)))
        x, width = round((number + 0.15) * step, 2), round(step * 0.7, 2)
        bars.append(Bar(run, x, width, round(top, 2), blocks))
    return bars
