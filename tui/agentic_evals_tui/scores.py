"""A run's rubric scores, as text to read."""

from textual.content import Content

from agentic_evals.model.report import Report
from agentic_evals.model.rubrics import Scorecard, mean_scores, shown_score
from agentic_evals_tui import look

_NAME_WIDTH = 26


def scores(report: Report) -> Content:
    names = {card.rubric: card.name for card in report.scores}
    rows = [
        _row(names[rubric], mean, "bold") for rubric, mean in mean_scores(report.scores).items()
    ]
    if report.model:
        rows.append(Content.styled(report.spend.summary, look.MUTED))
    for card in report.scores:
        rows += _card(card)
    for audit in report.lighthouse:
        heading = Content.assemble(
            (f"Lighthouse {audit.version} ", "bold"), (audit.url, look.ACCENT)
        )
        rows += [Content(), heading] if rows else [heading]
        for name, score in audit.scores.items():
            bar = look.bar((score or 0) / 100, 20)
            shown = "unscored" if score is None else score
            rows.append(Content.assemble(f"{name:<{_NAME_WIDTH}}", bar, f" {shown}"))
    return look.lines(*rows)


def _card(card: Scorecard) -> list[Content]:
    rows = [Content(), Content.assemble((f"{card.name} ", "bold"), (card.url, look.ACCENT))]
    if card.overall is None:
        rows.append(
            Content.styled(f"Unscored. {card.reason or 'No criterion applies.'}", look.DOUBT)
        )
    for score in card.criteria:
        if score.score is None:
            rows.append(Content.styled(f"{score.name:<{_NAME_WIDTH}}does not apply", look.MUTED))
            continue
        rows += [_row(score.name, score.score), Content.styled(score.evidence, look.MUTED)]
        if score.fix:
            rows.append(Content.assemble(("Fix ", look.GOOD), (score.fix, look.MUTED)))
    return rows


def _row(name: str, score: float | None, style: str = "") -> Content:
    bar = look.bar((score or 0) / 10, 20)
    return Content.assemble((f"{name:<{_NAME_WIDTH}}", style), bar, f" {shown_score(score)}")
