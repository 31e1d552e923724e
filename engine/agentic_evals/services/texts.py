"""Judging a text against a rubric, and writing one until it reaches a bar."""

import asyncio
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from agentic_evals.judging.scoring import rubric_text
from agentic_evals.llm.failures import NoAnswer
from agentic_evals.llm.model_session import (
    CONFIRMED_ABOVE,
    NO_MODEL,
    Account,
    SharedBudget,
    estimate,
    model_for,
)
from agentic_evals.model.assessments import LONGEST_TEXT, MAX_ROUNDS, Assessment, Check, Iteration
from agentic_evals.model.errors import BadInput
from agentic_evals.model.events import Tell
from agentic_evals.model.rubrics import Rubric
from agentic_evals.model.spending import Estimate, ModelChoice, dollars
from agentic_evals.project import user_files
from agentic_evals.project.files import write_atomically
from agentic_evals.project.library import Library
from agentic_evals.project.root import Project
from agentic_evals.project.rubric_files import checked_rubric
from agentic_evals.texts.checks import compiled, run_checks
from agentic_evals.texts.iterate import DRAFT_TOKENS, Revision
from agentic_evals.texts.text_judge import TextJudge

__all__ = [
    "SharedBudget",
    "TextJudging",
    "checks_of",
    "rubric_text",
    "save_rubric",
    "text_or_file",
    "vetted",
]


@dataclass(frozen=True)
class TextJudging:
    project: Project
    library: Library
    model: ModelChoice | None
    tell: Tell = lambda _: None
    account: Account | None = None

    async def judge(
        self, text: str, rubric_id: str, checks: Sequence[Check] = (), samples: int = 1
    ) -> Assessment:
        """The checks run whatever becomes of the model."""
        judge = self._judge(rubric_id)
        checked = await asyncio.to_thread(run_checks, checks, _usable(text, "text"))

        def unscored(why: str, summary: str) -> Assessment:
            name = judge.rubric.name
            return Assessment(
                rubric=name,
                overall=None,
                criteria=(),
                checks=checked,
                summary=summary,
                unscored=why,
            )

        async with model_for(self.model, self.project, store=self.account) as model:
            if not model:
                return unscored(NO_MODEL, "Not scored: set AGENTIC_EVALS_MODEL, or name a model.")
            self.tell(f"Asking {model.choice.name}")
            try:
                result = await judge.assess(model, text, checked, samples)
            except NoAnswer as failure:
                result = unscored(str(failure), "Not scored: the model gave no usable answer.")
            return result.model_copy(update={"model": model.choice.name, "spend": model.spent})

    def price_of_judging(self, text: str, rubric_id: str) -> Estimate | None:
        prompt = self._judge(rubric_id).prompt(_usable(text, "text"))
        return estimate(self.model, [(prompt.tokens, prompt.reply_tokens)]) if self.model else None

    async def iterate(
        self,
        brief: str,
        rubric_id: str,
        threshold: float,
        most_rounds: int,
        checks: Sequence[Check] = (),
        *,
        dry_run: bool = False,
        confirmed: bool = False,
    ) -> Iteration:
        if not (0 <= threshold <= 10 and 1 <= most_rounds <= MAX_ROUNDS):
            raise BadInput("That is out of range.", "The bar is 0 to 10, and the rounds 1 to 10.")
        judge = self._judge(rubric_id)
        revision = Revision(judge, _usable(brief, "brief"), threshold, most_rounds, checks)
        if not self.model:
            return revision.ended("no_model", NO_MODEL)
        prompts = (revision.prompt(), judge.prompt("")) * most_rounds
        price = estimate(self.model, [(p.tokens + DRAFT_TOKENS, p.reply_tokens) for p in prompts])
        if dry_run:
            result = revision.ended("dry_run", f"Nothing was asked. {price}.")
        elif price.needs_confirmation and not confirmed:
            limit = (
                f"Above {dollars(CONFIRMED_ABOVE)}, or at an unknown price, it must be confirmed"
            )
            result = revision.ended("needs_confirm", f"{price}. {limit}.")
        else:
            async with model_for(self.model, self.project) as model:
                assert model
                result = await revision.run(model, self.tell)
                result = result.model_copy(update={"spend": model.spent})
        return result.model_copy(update={"estimate": price})

    def _judge(self, rubric_id: str) -> TextJudge:
        rubric = self.library.registered(rubric_id).rubric
        return TextJudge(
            rubric, [document.text for document in self.library.knowledge_for(rubric_id)]
        )


def text_or_file(typed: str) -> str:
    """One word is taken for a file's name, so that a misspelt one is not judged as a text."""
    path = os.path.expanduser(typed.strip())  # noqa: PTH111 (pathlib's can raise)
    if os.path.isfile(path):  # noqa: PTH113 (pathlib's raises on a name that is too long)
        return user_files.read_text(Path(path)).replace("\r\n", "\n")
    if re.fullmatch(r"[\w~./\\:-]*(\.\w{1,8}|[/\\][\w.-]*)", typed.strip()):
        raise BadInput(
            f"There is no file {typed.strip()}.", "Name a file, or give the text itself."
        )
    return typed


def checks_of(patterns: Sequence[str]) -> list[Check]:
    try:
        checks = [Check(pattern=pattern) for pattern in patterns]
    except ValidationError as error:
        raise BadInput("A check cannot be used.", f"{error.errors()[0]['msg']}.") from None
    compiled(checks)
    return checks


def vetted(project: Project, rubric_id: str, rubric: Rubric) -> Rubric:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]*", rubric_id, re.IGNORECASE):
        raise BadInput(f"{rubric_id} is no id.", "Use letters, digits and hyphens.")
    Library(project.folder, {rubric_id: rubric}).knowledge_for(rubric_id)
    return checked_rubric(rubric, f"The rubric {rubric_id}")


def save_rubric(project: Project, rubric_id: str, rubric: Rubric) -> Path:
    if rubric_id != rubric_id.lower() or rubric_id == "readme":
        raise BadInput(f"{rubric_id} cannot be a file's id.", "Use another, in lower case.")
    known = Library(project.folder).rubrics.get(rubric_id)
    if known and known.source == "project":
        if known.rubric != rubric:
            raise BadInput(f"{known.path} exists already.", "Edit that file, or use another id.")
        return known.path
    path = project.folder / ".evals" / "rubrics" / f"{rubric_id}.json"
    write_atomically(path, f"{rubric.model_dump_json(indent=2, exclude_unset=True)}\n".encode())
    return path


def _usable(text: str, what: str) -> str:
    if not text.strip():
        raise BadInput(f"The {what} is empty.", "Give one.")
    if len(text) > LONGEST_TEXT:
        raise BadInput(f"The {what} has {len(text):,} characters.", f"Cut it to {LONGEST_TEXT:,}.")
    return text
