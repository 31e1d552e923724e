"""A run as text for a terminal or a CI log."""

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from agentic_evals.model import lighthouse
from agentic_evals.model.baseline import Comparison
from agentic_evals.model.findings import SECTION_HEADINGS, Finding, in_sections
from agentic_evals.model.rubrics import score_lines
from agentic_evals.model.terms import HISTORY_WORDS
from agentic_evals.model.text import count, one_line, some_of
from agentic_evals.services.findings import why_priority
from agentic_evals.services.gate import Outcome, gate
from agentic_evals.services.wizard import Wizard

_PLACES_SHOWN = 3
_LINES_SHOWN = 10
_NEXT = "Next: agentic-evals tui to triage, fix to get patches, issues to file, or dismiss ID."
_PRIORITY_STYLES = {"P0": "bold red", "P1": "bold yellow", "P2": "bold cyan", "P3": "bold"}
_GATE_STYLES: dict[Outcome, str] = {"passing": "green", "failing": "red", "incomplete": "yellow"}


def print_report(out: Console, wizard: Wizard) -> None:
    report, plan = wizard.triaged, wizard.plan
    viewports = f" at {', '.join(map(str, plan.viewports))}" if plan.pages else ""
    out.print(Text(f"Review of {one_line(plan.label)}", "bold"))
    preset = f"{plan.preset}: " if plan.pages else ""
    used = [name for name in plan.evals if plan.judge or name not in plan.judged]
    out.print(Text(f"{preset}{some_of(used or plan.evals, 5)}{viewports}", "dim"))
    baseline = report.baseline
    listed = baseline.only("new", report.findings) if baseline else report.findings
    for section, findings in in_sections(listed):
        if section != "findings":
            out.print()
            out.print(Text(SECTION_HEADINGS[section], "bold"))
        for finding in findings:
            out.print()
            print_finding(out, finding)
    dismissed = [f"{f.title}: {f.dismissal.reason}" for f in report.dismissed if f.dismissal]
    for heading, style, lines in (
        *(_compared(baseline, wizard) if baseline else ()),
        ("Resolved", "green", [f"{other.title} ({other.reach})" for other in report.resolved]),
        ("Dismissed", "", dismissed),
        (
            "Withdrawn on a closer look",
            "",
            [f"{f.title} ({f.reach}). {f.withdrawal}" for f in report.withdrawn],
        ),
        (f"Scores out of 10, by {report.judge}", "", score_lines(report.scores)),
        (
            lighthouse.heading(report.lighthouse),
            "",
            [scores.summary for scores in report.lighthouse],
        ),
        ("Notes", "", report.remarks()),
        ("Not reviewed", "yellow", report.gaps() + _failed_steps(wizard)),
    ):
        if lines:
            out.print()
            out.print(Text(heading, f"bold {style}"))
        for line in lines:
            _indented(out, Text(line))
    out.print()
    if report.findings and report.pages:
        out.print(Text(f"Screenshots are in {wizard.folder / 'evidence'}", "dim"), soft_wrap=True)
    if report.findings:
        out.print(Text(_NEXT, "dim"))
    if report.model:
        out.print(Text(f"{report.model}: {report.spend.summary}", "dim"))
    standing = wizard.decisions.triage.undismissed(wizard.report)
    result = gate(report, standing, plan.options.fail_on)
    out.print(Text(result.summary, f"bold {_GATE_STYLES[result.outcome]}"))


def _compared(baseline: Comparison, wizard: Wizard) -> list[tuple[str, str, list[str]]]:
    newer = baseline.only("newer-rule", wizard.report.findings)
    looks = [
        change.summary + (f". See {wizard.folder / change.after}" if change.after else "")
        for change in baseline.visual_changes
    ]
    return [
        (baseline.warnings_heading, "yellow", [f"{f.title} ({f.rule}, {f.reach})" for f in newer]),
        (baseline.fixed_heading, "green", baseline.fixed_lines()),
        ("Looks different", "", looks),
    ]


def _failed_steps(wizard: Wizard) -> list[str]:
    pictures = {
        step.step: step.evidence[0] for _, step in wizard.report.failed_steps if step.evidence
    }
    return [
        f"The screenshot of {step} is {wizard.folder / name}" for step, name in pictures.items()
    ]


def print_finding(out: Console, finding: Finding) -> None:
    priority = (finding.priority, _PRIORITY_STYLES[finding.priority])
    out.print(Text.assemble(priority, "  ", (finding.title, "bold"), "  ", (finding.id, "dim")))
    facts = [finding.kind, HISTORY_WORDS[finding.history], finding.reach, finding.rule]
    if finding.basis == "judged":
        facts.insert(1, f"judged by {finding.places[0].judge}")
    facts += finding.agreements
    if finding.wcag:
        facts.append(f"WCAG {', '.join(finding.wcag)}")
    _indented(out, Text(f"{' · '.join(facts)}. {why_priority(finding)}", "dim"))
    for place in finding.places[:_PLACES_SHOWN]:
        selector = f" {place.selector}" if place.snippet else ""
        state = f" ({place.state})" if place.state else ""
        page = place.story.label if place.story else place.url
        where = f"{page} {place.viewport}{state}{selector}" if place.is_on_page else place.where
        _indented(out, Text.assemble((where, "cyan"), ": ", place.detail))
        for line in place.output.splitlines()[-_LINES_SHOWN:]:
            _indented(out, Text(f"| {line}", "dim"))
        if opinion := place.opinion:
            _indented(out, Text(opinion, "dim"))
    if len(finding.places) > _PLACES_SHOWN:
        _indented(
            out, Text(f"and {count(len(finding.places) - _PLACES_SHOWN, 'more place')}", "dim")
        )
    if origins := [source for source, _ in finding.origins if finding.places[0].is_on_page]:
        label = max(origins[:_PLACES_SHOWN], key=lambda source: source.is_guess).label
        _indented(out, Text.assemble((f"{label}: ", "green"), some_of(s.where for s in origins)))
    _indented(out, Text.assemble(("Fix: ", "green"), finding.fix))


def _indented(out: Console, text: Text) -> None:
    out.print(Text("    ") + text if out.soft_wrap else Padding(text, (0, 0, 0, 4), expand=False))
