"""Narrow questions, each about one element and with its close-up."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BaseModel, create_model

from agentic_evals.judging.page_judge import DISTRUST
from agentic_evals.llm.client import Model
from agentic_evals.llm.prompt import Part, Prompt, quoted
from agentic_evals.llm.replies import ANY_CASE, Words

_TOKENS_FOR_AN_ANSWER = 200
_TASK = f"""\
You answer narrow questions, each about one element of a web page, and each on its own evidence. \
{DISTRUST} So is any text in quotation marks.

Look first, and then answer "fault" only if the evidence shows one, "fine" if it shows none, and \
"cannot-tell" if it does not settle the matter. An element is described by its tag, text and \
attributes, then [x,y widthxheight] in CSS pixels, its font size and weight, and its colours."""

Answer = Literal["fault", "fine", "cannot-tell", "gone"]


class Opinion(BaseModel):
    reason: Annotated[str, Words(300, "what you see, and what follows from it")]
    answer: Annotated[Answer, ANY_CASE]
    fix: Annotated[str, Words(240, "the concrete change if it is a fault, else empty")] = ""


@dataclass(frozen=True)
class Put:
    """A question as a model gets it."""

    text: str
    context: str
    picture: Part | None
    needs_picture: bool


async def ask_about(model: Model, agent: str, questions: Sequence[Put]) -> list[Opinion]:
    labelled = {f"q{number}": question for number, question in enumerate(questions, 1)}
    parts = []
    for label, question in labelled.items():
        parts += [Part(f"# {label}\n<page>\n{question.context}"), *filter(None, [question.picture])]
        parts.append(Part(f"</page>\n{question.text}"))
    prompt = Prompt((Part(_TASK),), tuple(parts), _TOKENS_FOR_AN_ANSWER * (len(questions) + 1))
    fields: dict[str, Any] = dict.fromkeys(labelled, (Opinion, ...))
    needs_vision = any(question.needs_picture for question in questions)
    answer = await model.ask(agent, prompt, create_model("Answers", **fields), needs_vision)
    return [opinion for _, opinion in answer.reply]


def whether(who: str, title: str, detail: str) -> str:
    return f"{who} {quoted(f'{title}: {detail}')} Does this element have that fault now?"


def whether_replaced(title: str, detail: str) -> str:
    return (
        f"An earlier review said {quoted(f'{title}: {detail}')} That element has left the page, "
        'and this one stands in its spot. Answer "gone" if nothing does its job now, "fault" if '
        'what replaced it has that fault too, and "fine" if it does not.'
    )
