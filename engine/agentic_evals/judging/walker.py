"""Asking a model for the next steps of a task, as a first-time visitor would choose them."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from agentic_evals.judging.judge_view import JudgeView
from agentic_evals.judging.outline import Outline, heading
from agentic_evals.judging.page_judge import DISTRUST
from agentic_evals.judging.tiles import tiles
from agentic_evals.llm.client import Model
from agentic_evals.llm.prompt import Need, Part, Prompt, quoted
from agentic_evals.llm.replies import ANY_CASE, Words

MAX_STEPS_IN_A_TURN = 8
_REPLY_TOKENS = 700

HOW_TO_WALK = """\
Try the task as a first-time visitor would, by what the page shows. In each turn give the next \
step, or several if they fill in one form: click, hover, fill or select with an element's \
reference, or press with a key as the value. Make up what you type; we show it as dots. Say under \
"remark" what you expect, and wherever you had to guess or hunt. Nothing that may write reaches \
the server. End with "reached" when the task is done, "blocked" when we stopped the step that \
would have done it, or "lost" when you see no way on."""


class Move(BaseModel):
    do: Annotated[Literal["click", "hover", "fill", "select", "press"], ANY_CASE]
    ref: Annotated[str, Words(12, "a reference from the outline, or empty for press")] = ""
    value: Annotated[str, Words(120, "what to type, the option, or the key")] = ""


class Turn(BaseModel):
    remark: Annotated[str, Words(240, "what you see and expect, and any doubt")] = ""
    steps: Annotated[list[Move], Field(json_schema_extra={"maxItems": MAX_STEPS_IN_A_TURN})] = []
    ending: Annotated[Literal["not-yet", "reached", "blocked", "lost"], ANY_CASE] = "not-yet"


async def next_turn(
    model: Model, agent: str, goal: str, so_far: Sequence[str], view: JudgeView, outline: Outline
) -> Turn:
    system = (Part(f"You try out a web app. {DISTRUST}"), Part(HOW_TO_WALK))
    pictures = [Part(part.text, part.image, Need.NEARER) for part in tiles(view)[0][:1]]
    history = [f"{number}. {quoted(turn)}" for number, turn in enumerate(so_far, 1)]
    user = (
        Part("\n".join(["<page>", "Your turns so far:", *(history or ["None."])])),
        *pictures,
        Part("\n".join([heading(view), *outline.lines[view], "</page>"])),
        Part(f"The task: {quoted(goal)}"),
    )
    return (await model.ask(agent, Prompt(system, user, _REPLY_TOKENS), Turn)).reply
