"""Scores of texts and of answers as tables, for the terminal and for the wizard's screens."""

import os
from collections.abc import Sequence
from pathlib import Path

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from agentic_evals.model.answers import Grading
from agentic_evals.model.assessments import Assessment, Checked, Iteration, Marked
from agentic_evals.model.spending import Spend
from agentic_evals.model.text import one_line, printable, shorten
from agentic_evals.services.answers import Collection, breakdown, headline

_STYLES = {
    "pass": "green",
    "answered": "green",
    "fail": "red",
    "failed": "red",
    "unscored": "yellow",
}


def assessment_view(result: Assessment) -> RenderableType:
    score = "unscored" if result.overall is None else f"{result.overall:.1f} out of 10"
    spread = (
        f", spread {result.spread:g} over {result.samples} samples"
        if result.spread is not None
        else ""
    )
    parts: list[RenderableType] = [Text(f"{result.rubric}: {score}{spread}", "bold")]
    parts.append(Text(result.unscored, "yellow") if result.unscored else Text(result.summary))
    parts += [_criteria(result.criteria)] if result.criteria else []
    notes = (Text(note, "yellow") for note in result.notes)
    return Group(*parts, *_checks(result.checks), *notes, *_spent(result.spend))


def iteration_view(result: Iteration) -> RenderableType:
    parts: list[RenderableType] = []
    if best := result.best:
        rounds = _table("Round", "Score", "Checks", "Summary")
        for each in result.rounds:
            passed = (
                f"{sum(c.passes for c in each.checks)}/{len(each.checks)}" if each.checks else ""
            )
            name = f"{each.round} best" if each.round == best.round else str(each.round)
            rounds.add_row(*map(Text, (name, f"{each.overall:.1f}", passed, each.summary)))
        chosen = result.rounds[best.round - 1]
        parts += [Text(best.artifact), rounds, _criteria(chosen.criteria), *_checks(chosen.checks)]
    if result.unjudged:
        parts += [Text("The last draft, which has no score:", "yellow"), Text(result.unjudged)]
    verdict = (
        (f"{'Reached' if result.reached_bar else 'Did not reach'} {result.threshold:g}. ")
        if best
        else ""
    )
    style = "bold green" if result.reached_bar else "bold yellow"
    reason = "" if result.reached_bar else result.reason
    return Group(*parts, Text(f"{verdict}{reason}".strip(), style), *_spent(result.spend))


def collection_view(result: Collection) -> RenderableType:
    table = _table("Q", "Outcome", "Question", "Answer")
    for answer in result.answers:
        texts = (
            shorten(one_line(text), 160)
            for text in (answer.question, answer.answer or answer.reason)
        )
        outcome = Text(answer.outcome, _STYLES.get(answer.outcome, ""))
        table.add_row(str(answer.question_num), outcome, *map(Text, texts))
    outcomes = [answered.outcome for answered in result.answers]
    counts = ", ".join(f"{outcomes.count(each)} {each}" for each in dict.fromkeys(outcomes))
    return Group(table, Text(f"{counts}.", "bold"), *_files(result.files), *_spent(result.spend))


def grading_view(result: Grading) -> RenderableType:
    warnings = [Text(warning, "yellow") for warning in result.warnings]
    if not result.judge:
        return Group(
            Text("No judge is named, so nothing was scored.", "bold"),
            *warnings,
            *_files(result.files),
        )
    table = _table("Q", "Score", "Verdict", "Question", "Reason")
    for grade in result.grades:
        score = "" if grade.score is None else f"{grade.score:g}"
        score += f" ({grade.change:+g})" if grade.change else ""
        verdict = Text(grade.verdict, _STYLES[grade.verdict])
        question = Text(shorten(one_line(grade.question), 120))
        table.add_row(str(grade.question_num), score, verdict, question, Text(grade.reason))
    parts: list[RenderableType] = [*(Text(line, "bold") for line in headline(result)), table]
    for heading, lines in breakdown(result):
        parts += [Text(heading, "bold"), *(Text(f"  {line}") for line in lines)]
    return Group(*parts, Text(), *_files(result.files), *_spent(result.spend))


def _table(*headings: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in headings:
        is_short = heading in ("Q", "Score", "Round", "Checks", "Verdict", "Outcome", "Weight")
        table.add_column(heading, no_wrap=is_short, overflow="fold")
    return table


def _criteria(criteria: Sequence[Marked]) -> Table:
    table = _table("Criterion", "Weight", "Score", "Evidence and fix")
    for marked in criteria:
        score = f"{marked.score:g}" + (f" (spread {marked.spread:g})" if marked.spread else "")
        said = Text.assemble(
            marked.evidence, (f"\nFix: {marked.fix}" if marked.fix else "", "green")
        )
        table.add_row(Text(marked.name), f"{marked.weight:g}", score, said)
    return table


def _checks(checks: Sequence[Checked]) -> list[Text]:
    return [
        Text.assemble(
            ("✓ pass  ", "green") if c.passes else ("✗ fail  ", "red"),
            c.name,
            (f"  {c.note or ''}", "dim"),
        )
        for c in checks
    ]


def _files(files: Sequence[str]) -> list[Text]:
    here = f"{Path.cwd()}{os.sep}"
    return [Text(f"Wrote {printable(file.removeprefix(here))}", "dim") for file in files]


def _spent(spend: Spend | None) -> list[Text]:
    return [Text(spend.summary, "dim")] if spend else []
