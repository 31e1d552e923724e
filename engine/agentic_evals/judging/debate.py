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
from agentic_evals.model.stable import stable_text, without_numbers
from agentic_evals.model.text import shorten, some_of

CHAIR = "deliberation"
_STEPS = ("merge", "challenge", "prioritise", "fix")
_TOKENS_FOR_A_TURN = 220

Label = Annotated[str, Words(8, "a finding's label, such as f1")]
Reason = Annotated[str, Words(240, "why, in one sentence")]


class Merge(BaseModel):
    finding: Label
    same_as: Label
    reason: Reason


class Challenge(BaseModel):
    reason: Reason
    outcome: Annotated[Literal["uphold", "downgrade", "reject"], ANY_CASE]
    fix: Annotated[str, Words(400, "a better fix, with the new words or values, or empty")] = ""
    effort: Annotated[Literal["same", "small", "medium", "large"], ANY_CASE] = "same"


class Rank(BaseModel):
    finding: Label
    reason: Reason


class DebateModel:
    """A model and a protocol, before which findings are laid under short labels."""

    def __init__(self, model: Model, protocol: str, folder: Path) -> None:
        """`folder` is the session's, within which the findings' pictures lie."""
        self._folder = folder
        self._model = model
        self._protocol = protocol

    async def merges(self, pairs: Sequence[tuple[Finding, Finding]]) -> list[str | None]:
        """For each pair, why it is one fault, if the model says that it is."""
        labels = _labelled([finding for pair in pairs for finding in pair])
        names = {finding.id: label for label, finding in labels.items()}
        offered = ", ".join(f"{names[one.id]} and {names[other.id]}" for one, other in pairs)
        parts = [Part(_entry(label, finding)) for label, finding in labels.items()]
        task = f"Which of these pairs are one fault? {offered}."
        most = min(len(pairs), len(labels))
        reply = await self._ask(("merge",), task, parts, _list_of("merges", Merge, most), most)
        reasons = {
            frozenset((merge.finding, merge.same_as)): merge.reason for merge in reply.merges
        }
        return [reasons.get(frozenset((names[one.id], names[other.id]))) for one, other in pairs]

    async def challenges(self, cases: Sequence[tuple[Finding, Rubric]]) -> list[Challenge]:
        """Each finding comes with the field from which it is to be challenged."""
        labels = _labelled([finding for finding, _ in cases])
        parts = []
        for (label, finding), (_, field) in zip(labels.items(), cases, strict=True):
            parts.append(Part(f"{_entry(label, finding)}\nChallenge it from: {field.name}"))
            if finding.places[0].outline:
                picture = close_up((self._folder / finding.places[0].evidence[0]).read_bytes())
                parts.append(replace(picture, need=Need.NEARER))
        task = "You did not report these. Rule on each, and improve its fix if it needs that."
        shape = _for_each(labels, Challenge)
        reply = await self._ask(("challenge", "fix"), task, parts, shape, len(labels))
        return [challenge for _, challenge in reply]

    async def order(self, findings: Sequence[Finding]) -> dict[str, str]:
        """Ids with a reason each, the first to be done first."""
        labels = _labelled(findings)
        parts = [Part(_entry(label, finding)) for label, finding in labels.items()]
        task = "List the findings, the one to be done first at the top."
        shape = _list_of("order", Rank, len(labels))
        reply = await self._ask(("prioritise",), task, parts, shape, len(labels))
        return {
            labels[each.finding].id: each.reason for each in reply.order if each.finding in labels
        }

    async def _ask(
        self, steps: Sequence[str], task: str, parts: list[Part], shape: type[Any], turns: int
    ) -> Any:
        named = " and ".join(steps)
        role = f"You do one part, {named}, of the deliberation after a UI review. {DISTRUST}"
        others = "|".join(each for each in _STEPS if each not in steps)
        protocol = re.sub(rf"(?ims)^## +(?:{others})\b.*?(?=^##? |\Z)", "", self._protocol)
        user = (Part("<page>"), *parts, Part(f"</page>\n{task}"))
        prompt = Prompt((Part(role), Part(protocol)), user, _TOKENS_FOR_A_TURN * (turns + 1))
        return (await self._model.ask(CHAIR, prompt, shape)).reply


def _labelled(findings: Sequence[Finding]) -> dict[str, Finding]:
    distinct = {finding.id: finding for finding in findings}
    return {f"f{number}": finding for number, finding in enumerate(distinct.values(), 1)}


def _entry(label: str, finding: Finding) -> str:
    """History and timings are left out: they change, and the reply is to be cached."""
    routes = quoted(some_of(place.route for place in finding.places))
    agents = " and ".join(dict.fromkeys(other.domain for other in finding.parts or (finding,)))
    rating = f"{finding.priority}, {finding.severity}, {finding.effort} effort"
    facts = f"{finding.basis} by {agents}, {rating}"
    heading = f"{label} ({facts}, on {routes}): {quoted(finding.title)}"
    place = finding.places[0]
    if finding.basis == "measured":
        is_timed = finding.domain == "performance-perception"
        detail = without_numbers(place.detail) if is_timed else stable_text(place.detail)
        seen = quoted(f"{shorten(stable_text(place.snippet), 160)} {shorten(detail, 240)}")
        return f"{heading} {quoted(finding.description)}\nMeasured: {seen}"
    tested = f"Our test of it: {quoted(place.recheck)}" if place.recheck else ""
    lines = (place.context, tested, f"Proposed fix: {quoted(finding.fix)}")
    return "\n".join([f"{heading} {quoted(place.detail)}", *filter(None, lines)])


def _list_of(name: str, item: Any, most: int) -> type[Any]:
    fields: dict[str, Any] = {name: (list[item], Field(json_schema_extra={"maxItems": most}))}
    return create_model("Reply", **fields)


def _for_each(labels: Mapping[str, Finding], item: type[BaseModel]) -> type[Any]:
    fields: dict[str, Any] = dict.fromkeys(labels, (item, ...))
    return create_model("Reply", **fields)
