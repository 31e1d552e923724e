"""Writing to a brief, and revising by the judge's fixes until the text reaches a bar."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, StringConstraints

from agentic_evals.judging.scoring import rubric_text
from agentic_evals.llm.client import Model
from agentic_evals.llm.failures import CapReached, NoAnswer
from agentic_evals.llm.prompt import Part, Prompt, quoted
from agentic_evals.model.assessments import Best, Check, Iteration, Round, Stop
from agentic_evals.model.events import Tell
from agentic_evals.texts.checks import run_checks
from agentic_evals.texts.text_judge import AGENT, TextJudge

DRAFT_TOKENS = 3000

_TASK = """\
You write the text that a brief asks for, and nothing around it. It will be scored by the rubric \
below. Invent no fact: where the brief lacks one, leave a placeholder in square brackets."""
_REASONS: dict[Stop, str] = {
    "threshold": "It reached the bar.",
    "no_improvement": "The last round scored no higher than the one before.",
    "max_rounds": "That was the last round.",
}


class _Draft(BaseModel):
    artifact: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


@dataclass(frozen=True)
class Revision:
    judge: TextJudge
    brief: str
    threshold: float
    most_rounds: int
    checks: Sequence[Check]

    def prompt(self, last: Round | None = None) -> Prompt:
        parts = [f"The brief: {quoted(self.brief)}"]
        parts += [f"It must match the regular expression {quoted(c.pattern)}." for c in self.checks]
        if last:
            weakest = sorted(last.criteria, key=lambda marked: (marked.score or 0, -marked.weight))
            parts += [
                f"Your last draft scored {last.overall}: {quoted(last.artifact)}",
                "Revise it, and keep what works. The judge says:",
                *(
                    f"- {mark.name}, {mark.score:g}: {quoted(f'{mark.evidence} {mark.fix}')}"
                    for mark in weakest
                ),
                *(f"- It fails the check {quoted(c.name)}." for c in last.checks if not c.passes),
            ]
        system = (Part(_TASK), Part(rubric_text(self.judge.rubric)))
        return Prompt(system, (Part("\n".join(parts)),), DRAFT_TOKENS)

    async def run(self, model: Model, tell: Tell) -> Iteration:
        rounds: list[Round] = []
        while not (stop := self._stop(rounds)):
            number, draft = len(rounds) + 1, None
            try:
                tell(f"Round {number} of {self.most_rounds}: writing")
                prompt = self.prompt(rounds[-1] if rounds else None)
                draft = (await model.ask(AGENT, prompt, _Draft)).reply.artifact
                tell(f"Round {number} of {self.most_rounds}: judging")
                checked = await asyncio.to_thread(run_checks, self.checks, draft)
                marks = await self.judge.assess(model, draft, checked)
            except NoAnswer as failure:
                stop = "cost_cap" if isinstance(failure, CapReached) else "model_failed"
                return self.ended(stop, str(failure), rounds, unjudged=draft)
            rounds.append(Round.model_validate(dict(marks) | {"round": number, "artifact": draft}))
        return self.ended(stop, _REASONS[stop], rounds)

    def ended(
        self, stop: Stop, reason: str, rounds: Sequence[Round] = (), unjudged: str | None = None
    ) -> Iteration:
        """A round that reaches the bar beats any that fails a check. The earliest wins a tie."""
        best = max(rounds, key=lambda each: (self._reaches(each), each.overall), default=None)
        return Iteration(
            brief=self.brief,
            threshold=self.threshold,
            rounds=tuple(rounds),
            best=Best.model_validate(dict(best)) if best else None,
            reached_bar=stop == "threshold",
            stopped=stop,
            reason=reason,
            unjudged=unjudged,
        )

    def _stop(self, rounds: list[Round]) -> Stop | None:
        if rounds and self._reaches(rounds[-1]):
            return "threshold"
        if len(rounds) > 1 and rounds[-1].overall <= rounds[-2].overall:
            return "no_improvement"
        return "max_rounds" if len(rounds) >= self.most_rounds else None

    def _reaches(self, done: Round) -> bool:
        return done.overall >= self.threshold and all(check.passes for check in done.checks)
