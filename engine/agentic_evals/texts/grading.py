"""Grading collected answers, and writing the three files of a grading."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from agentic_evals.llm.failures import NoAnswer
from agentic_evals.llm.model_session import estimate, model_for
from agentic_evals.model.answers import Grade, Grading, Pair, Scale
from agentic_evals.model.errors import BadInput, Problem
from agentic_evals.model.events import Tell
from agentic_evals.model.spending import Estimate, ModelChoice, Spend
from agentic_evals.model.text import some_of
from agentic_evals.processes.chat_program import put_to
from agentic_evals.project import jsonc, user_files
from agentic_evals.project.files import write_atomically
from agentic_evals.project.root import Project
from agentic_evals.store import gradings
from agentic_evals.store.home import app_folder
from agentic_evals.texts import grading_report
from agentic_evals.texts.answer_files.joining import read_pairs
from agentic_evals.texts.answer_files.lines import wording
from agentic_evals.texts.answer_judge import (
    Mark,
    ask_for_mark,
    instructions,
    marks_in,
    prompt_for,
    whole_prompt,
)
from agentic_evals.texts.answer_rules import mark_by_rule

_NO_ANSWER = Mark(0, "There is no answer.")
_NO_SCORE = "The judge gave it no score."
_NO_JUDGE = "No judge was named."
_NO_RULE = "No rule can tell, and no judge was named."
RULES = "rules"


def scale_of(top: int, threshold: float | None) -> Scale:
    if threshold is not None and not 0 <= threshold <= top:
        raise BadInput(f"The threshold {threshold:g} is off the scale.", f"Give 0 to {top}.")
    return Scale(top=top, threshold=top * 6 / 10 if threshold is None else threshold)


def pass_rate_of(typed: str) -> float:
    """In per cent, from 80, 80% or 0.8."""
    try:
        rate = float(typed.strip().removesuffix("%"))
    except ValueError:
        rate = -1
    if not 0 <= rate <= 100:
        raise BadInput(f"{typed} is not a pass rate.", "Write it like 80%.")
    return round(rate * 100, 6) if rate <= 1 and "%" not in typed else rate


@dataclass(frozen=True)
class Grader:
    project: Project
    answers: Path
    questions: Path
    key: Path
    out: Path
    scale: Scale
    guide: Path | None = None
    least_pass_rate: float | None = None

    def estimate(self, choice: ModelChoice) -> Estimate:
        prompts = (prompt_for(pair, self._task) for pair in self._answered)
        return estimate(choice, [(prompt.tokens, prompt.reply_tokens) for prompt in prompts])

    def unjudged(self) -> Grading:
        """It writes what a judge would need."""
        return self._graded({}, None, self._prepare(), _NO_JUDGE)

    def by_rule(self) -> Grading:
        """Only the answers that plainly give the key's value, or another."""
        marks = {p.number: mark for p in self._answered if (mark := mark_by_rule(p, self.scale))}
        return self._graded(marks, RULES, self._prepare(), _NO_RULE) if marks else self.unjudged()

    async def by_model(self, choice: ModelChoice, tell: Tell) -> Grading:
        files, marks = self._prepare(), dict[int, Mark]()
        async with model_for(choice, self.project) as model:

            async def grade(pair: Pair) -> None:
                assert model
                try:
                    marks[pair.number] = await ask_for_mark(model, pair, self.scale, self._task)
                except NoAnswer as failure:
                    marks[pair.number] = Mark(None, str(failure))
                tell(f"Graded {len(marks)} of {len(self._answered)}")

            await asyncio.gather(*map(grade, self._answered))
            return self._graded(marks, choice.name, files, spend=model.spent if model else None)

    async def by_command(self, command: str, seconds: float) -> Grading:
        files = self._prepare()
        try:
            said = await put_to(command, whole_prompt(self._pairs, self._task), seconds)
        except BadInput:
            raise
        except Problem as failure:
            return self._graded({}, "a command", files, str(failure))
        marks = marks_in(said.output, self.scale)
        if any(marks.get(pair.number, Mark(None, "")).score is None for pair in self._answered):
            files.append(self._write("evaluation_judge_output", "txt", said.output))
        return self._graded(marks, "a command", files)

    def by_file(self, path: Path) -> Grading:
        if not path.is_file():
            raise BadInput(f"There is no file {path}.", "Name the file of the judge's reply.")
        return self.by_scores(user_files.read_text(path), path.name)

    def by_scores(self, text: str, source: str) -> Grading:
        if not (marks := marks_in(text, self.scale)):
            raise BadInput(
                f"There is no score in {source}.", 'Write lines such as "Q1: 8 - reason".'
            )
        return self._graded(marks, source, self._prepare())

    @cached_property
    def _read(self) -> tuple[list[Pair], list[str]]:
        return read_pairs(self.questions, self.answers, self.key)

    @property
    def _pairs(self) -> list[Pair]:
        return self._read[0]

    @cached_property
    def _answered(self) -> list[Pair]:
        return [pair for pair in self._pairs if pair.answer]

    @cached_property
    def _task(self) -> str:
        guide = jsonc.read_prose(self.guide).strip() if self.guide else ""
        if self.guide and not guide:
            raise BadInput(f"{self.guide} is missing or empty.", "Write the judge's guide there.")
        return instructions(self.scale, guide)

    def _prepare(self) -> list[str]:
        return [
            self._write("evaluation_prompt", "txt", whole_prompt(self._pairs, self._task)),
            self._write("answer_comparison", "json", grading_report.comparison(self._pairs)),
        ]

    def _write(self, kind: str, suffix: str, text: str) -> str:
        path = self.out / f"{kind}_{self.answers.stem.lower()}.{suffix}"
        write_atomically(path, text.encode(errors="replace"))
        return str(path)

    def _graded(
        self,
        given: Mapping[int, Mark],
        judge: str | None,
        files: Sequence[str],
        why_not: str = _NO_SCORE,
        spend: Spend | None = None,
    ) -> Grading:
        scale, warnings = self.scale, list(self._read[1])
        marks = [
            given.get(pair.number, Mark(None, why_not)) if pair.answer else _NO_ANSWER
            for pair in self._pairs
        ]
        if strays := sorted(given.keys() - {pair.number for pair in self._pairs}):
            warnings.append(
                f"There is no question for the score of {some_of(f'Q{n}' for n in strays)}."
            )
        earlier = self._remember(marks, judge) if judge else {}
        grades = tuple(
            Grade(
                question_num=pair.number,
                question=pair.question,
                set=pair.set,
                score=score,
                reason=reason,
                verdict="unscored"
                if score is None
                else "pass"
                if pair.answer and score >= scale.threshold
                else "fail",
                previous=earlier.get(pair.number),
                calls=pair.calls,
            )
            for pair, (score, reason) in zip(self._pairs, marks, strict=True)
        )
        grading = Grading(
            scale=scale,
            grades=grades,
            judge=judge,
            least_pass_rate=self.least_pass_rate,
            warnings=tuple(warnings),
            spend=spend,
        )
        # Neither a judge that failed nor rules that told only some may cost the last results.
        if judge and (not self._answered or any(mark.score is not None for mark in given.values())):
            text = grading_report.results(grading)
            is_partial = judge == RULES and grading.whole.unscored
            kind = "by_rule" if is_partial else "with_pass_fail"
            files = [*files, self._write(f"evaluation_results_{kind}", "txt", text)]
        return grading.model_copy(update={"files": tuple(files)})

    def _remember(self, marks: Sequence[Mark], judge: str) -> dict[int, float]:
        """Returns the last scores. A question is known by its words, since numbers shift."""
        names = {
            pair.number: f"{wording(pair.set)}: {wording(pair.question)}" for pair in self._pairs
        }
        scores = {
            name: self.scale.out_of_ten(mark.score)
            for name, mark in zip(names.values(), marks, strict=True)
            if mark.score is not None
        }
        # Rules often go over the same answers just before a judge does.
        series = self.key.stem.lower() + (f" by {RULES}" if judge == RULES else "")
        earlier = gradings.exchange(app_folder(self.project.app), series, scores)
        known = {number: earlier[name] for number, name in names.items() if name in earlier}
        return {number: round(each * self.scale.top / 10, 2) for number, each in known.items()}
