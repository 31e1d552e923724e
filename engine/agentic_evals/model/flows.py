"""A user's way through an app, step by step, and what each step left."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

from agentic_evals.model.terms import Frozen, Viewports
from agentic_evals.model.text import Line, shorten

Verb = Literal["navigate", "click", "fill", "select", "hover", "press", "wait", "prefer", "stub"]
VERBS: tuple[Verb, ...] = get_args(Verb)
Trouble = Literal["error", "no answer", "empty", "long text"]
TROUBLES: tuple[Trouble, ...] = get_args(Trouble)
FLOW_PREFIX = "flow:"
_SOUNDS_SECRET = re.compile(r"pass|secret|token|\bpin\b", re.IGNORECASE)


class FlowStep(Frozen):
    verb: Verb
    target: str | float
    """An address, an element, a key, seconds, a colour scheme or a request."""
    value: str = ""
    optional: bool = False

    @property
    def as_written(self) -> dict[str, object]:
        """In a flow's file."""
        value = {"value": self.value} if self.verb in ("fill", "select", "stub") else {}
        return {self.verb: self.target, **value, **({"optional": True} if self.optional else {})}

    def __str__(self) -> str:
        if not isinstance(self.target, str):
            return f"wait {self.target:g} s"
        target = shorten(self.target, 80)
        if self.verb in ("navigate", "press"):
            return f"{'open' if self.verb == 'navigate' else 'press'} {target}"
        if self.verb == "prefer":
            return f"prefer a {target} colour scheme"
        if self.verb == "stub":
            return f"answer {target} with {shorten(self.value, 40)}"
        if self.verb in ("fill", "select") and not _SOUNDS_SECRET.search(target):
            value = f'"{shorten(self.value, 40)}"'
            fills = self.verb == "fill"
            return f'fill "{target}" with {value}' if fills else f'select {value} in "{target}"'
        return f'{"wait for" if self.verb == "wait" else self.verb} "{target}"'


class FlowState(Frozen):
    """A flow as far as one of its steps. It is replayed for each view."""

    flow: str
    name: str
    steps: tuple[FlowStep, ...]
    signed_out: bool = False
    viewports: Viewports = "all"
    repeats: bool = False
    """Every replay may write to the server, and not only the first."""
    digest: str | None = None
    """Of the file's code. Steps that a caller passed have none, and can read no variable."""

    @property
    def url(self) -> str:
        return f"{FLOW_PREFIX}{self.flow}/{self.name}"

    @property
    def directions(self) -> str:
        text = ", ".join(map(str, self.steps))
        return f"{text[0].upper()}{text[1:]}."


@dataclass(frozen=True)
class Footprint:
    """A step's evidence before it is stored."""

    step: str
    url: str
    outcome: Literal["done", "skipped", "failed"]
    png: bytes = b""
    accessibility_tree: str = ""


class StepTaken(Frozen):
    step: Line
    url: Line
    outcome: Literal["done", "skipped", "failed"]
    evidence: tuple[str, ...] = ()
    """The screenshot and the accessibility tree, by their paths within the session's folder."""


def state_in(url: str) -> str | None:
    """The step that a page's URL names, if the page is a flow's state."""
    return url.partition("/")[2] if url.startswith(FLOW_PREFIX) else None
