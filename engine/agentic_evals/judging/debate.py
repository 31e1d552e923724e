"""The steps of deliberation as they are put to a model."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, create_model

from agentic_evals.judging.page_judge import DISTRUST
from agentic_evals.judging.tiles import close_up
from agentic_evals.llm.client import Model
from agentic_evals.llm.prompt import Need, Part, Prompt, quoted
from agentic_evals.llm.replies import ANY_CASE, Words
from agentic_evals.model.findings import Finding
from agentic_evals.model.rubrics import Rubric
from agentic_evals.model.terms import Effort
from agentic_evals.model.text import some_of

CHAIR = "deliberation"
_STEPS = ("merge", "challenge", "prioritise", "fix")
_TOKENS_FOR_A_TURN = 180

Label = Annotated[str, Words(8, "a finding's label, such as f1")]
Reason = Annotated[str, Words(240, "why, in one sentence")]


class Merge(BaseModel):
    finding: Label
    same_as: Label
    reason: Reason


class Challenge(BaseModel):
    reason: Reason
    outcome: Annotated[Literal["uphold", "downgrade", "reject"], ANY_CASE]


class Rank(BaseModel):
    finding: Label
    reason: Reason


class Fix(BaseModel):
    fix: Annotated[str, Words(400, "the change, with the new words or values")]
    effort: Annotated[Effort, ANY_CASE]


class DebateModel:
    """A model and a protocol, before which findings are laid under short labels."""

    def __init__(self, model: Model, protocol: str, folder: Path) -> None:
        """`folder` is the session's, within which the findings' pictures lie."""
        self._folder = folder
        self._model = model
        self._protocol = protocol

    async def merges(
        self, pairs: Sequence[tuple[Finding, Finding]]
    ) -> list[tuple[Finding, Finding, str]]:
        """Of the pairs that are offered, those that the model calls one fault."""
        labels = _labelled([finding for pair in pairs for finding in pair])
        names = {finding.id: label for label, finding in labels.items()}
        offered = ", ".join(f"{names[one.id]} and {names[other.id]}" for one, other in pairs)
        parts = [Part(_entry(label, finding)) for label, finding in labels.items()]
        task = f"Which of these pairs are one fault? {offered}."
        shape = _list_of("merges", Merge, len(pairs))
        reply = await self._ask(CHAIR, "merge", task, parts, shape, len(pairs))
        reasons = {
            frozenset((merge.finding, merge.same_as)): merge.reason for merge in reply.merges
        }
        return [
            (one, other, reasons[pair])
            for one, other in pairs
            if (pair := frozenset((names[one.id], names[other.id]))) in reasons
        ]

    async def challenges(
        self, agent: str, view: Rubric, findings: Sequence[Finding]
    ) -> list[Challenge]:
        labels = _labelled(findings)
        parts = self._with_evidence(labels)
        stance = view.brief.partition(". ")[0]
        task = f"You did not report these. Your own field is {view.name}. {stance}"
        shape = _for_each(labels, Challenge)
        reply = await self._ask(agent, "challenge", task, parts, shape, len(labels))
        return [challenge for _, challenge in reply]

    async def order(self, findings: Sequence[Finding]) -> dict[str, str]:
        """Ids with a reason each, the first to be done first."""
        labels = _labelled(findings)
        parts = [Part(_entry(label, finding)) for label, finding in labels.items()]
        task = "List the findings, the one to be done first at the top."
        shape = _list_of("order", Rank, len(labels))
        reply = await self._ask(CHAIR, "prioritise", task, parts, shape, len(labels))
        return {
            labels[each.finding].id: each.reason for each in reply.order if each.finding in labels
        }

    async def fixes(self, findings: Sequence[Finding]) -> list[Fix]:
        labels = _labelled(findings)
        parts = self._with_evidence(labels)
        shape = _for_each(labels, Fix)
        reply = await self._ask(CHAIR, "fix", "Write each one's fix.", parts, shape, len(labels))
        return [fix for _, fix in reply]

    def _with_evidence(self, labels: Mapping[str, Finding]) -> list[Part]:
        parts = []
        for label, finding in labels.items():
            place = finding.places[0]
            parts.append(Part(_entry(label, finding)))
            if place.outline:
                picture = close_up((self._folder / place.evidence[0]).read_bytes())
                parts.append(replace(picture, need=Need.NEARER))
        return parts

    async def _ask(
        self, agent: str, step: str, task: str, parts: list[Part], shape: type[Any], turns: int
    ) -> Any:
        role = (
            f"You take one step, {step}, in the deliberation that follows a UI review. {DISTRUST}"
        )
        others = "|".join(each for each in _STEPS if each != step)
        protocol = re.sub(rf"(?ims)^## +(?:{others})\b.*?(?=^##? |\Z)", "", self._protocol)
        user = (Part("<page>"), *parts, Part(f"</page>\n{task}"))
        prompt = Prompt((Part(role), Part(protocol)), user, _TOKENS_FOR_A_TURN * (turns + 1))
        return (await self._model.ask(agent, prompt, shape)).reply


def _labelled(findings: Sequence[Finding]) -> dict[str, Finding]:
    distinct = {finding.id: finding for finding in findings}
    return {f"f{number}": finding for number, finding in enumerate(distinct.values(), 1)}


def _entry(label: str, finding: Finding) -> str:
    """History and measured values are left out: they change, and the reply is to be cached."""
    routes = quoted(some_of(place.route for place in finding.places))
    agents = " and ".join(dict.fromkeys(other.domain for other in finding.parts or (finding,)))
    rating = f"{finding.priority}, {finding.severity}, {finding.effort} effort"
    facts = f"{finding.basis} by {agents}, {rating}"
    heading = f"{label} ({facts}, on {routes}): {quoted(finding.title)}"
    if finding.basis == "measured":
        return f"{heading} {quoted(finding.description)}"
    place = finding.places[0]
    return f"{heading} {quoted(place.detail)}\n{place.context}\nProposed fix: {quoted(finding.fix)}"


def _list_of(name: str, item: Any, most: int) -> type[Any]:
    fields: dict[str, Any] = {name: (list[item], Field(json_schema_extra={"maxItems": most}))}
    return create_model("Reply", **fields)


def _for_each(labels: Mapping[str, Finding], item: type[BaseModel]) -> type[Any]:
    fields: dict[str, Any] = dict.fromkeys(labels, (item, ...))
    return create_model("Reply", **fields)
