"""A run as a comment on a pull request: the verdict, then what is new, fixed and different."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from agentic_evals.model.findings import Finding, Place
from agentic_evals.model.report import Report
from agentic_evals.model.snapshots import VisualChange
from agentic_evals.model.text import count, shorten
from agentic_evals.reports.brief import Link, linked
from agentic_evals.reports.markdown_escaping import code, literal, prose

MAX_CHARACTERS = 65_000
"""GitHub takes 65,536, and the marker needs some."""
_SIGNS = {"passing": "✅", "failing": "❌", "incomplete": "⚠️"}
_IN_FULL = 10
_LISTED = 30
_LONGEST_TEXT = 400


@dataclass(frozen=True)
class Comment:
    report: Report
    findings: Sequence[Finding]
    """Those that are not dismissed."""
    gate: tuple[str, str]
    """The outcome, with its headline."""
    commit: str
    is_edited: bool
    """The reviewed files were not those of that commit."""
    run_url: str | None
    link: Link
    picture: Callable[[str], str | None]
    """From a path in the session's folder to where GitHub has that picture."""

    def text(self) -> str:
        """Shorter lists make it fit, so that no markup is ever cut in two."""
        texts = (self._text(most) for most in (_LISTED, _IN_FULL, 3, 1))
        return next((text for text in texts if len(text) <= MAX_CHARACTERS), None) or self._text(0)

    def _text(self, most: int) -> str:
        report, baseline = self.report, self.report.baseline
        violations = [finding for finding in self.findings if finding.reaches("P3")]
        new = baseline.only("new", violations) if baseline else violations
        fixed = baseline.fixed_lines() if baseline else []
        looks = baseline.visual_changes if baseline else ()
        warnings = baseline.only("newer-rule", violations) if baseline else []
        counts = [count(len(new), "new violation" if baseline else "violation")]
        counts += [f"{len(fixed)} fixed"] if fixed else []
        counts += [count(len(looks), "change") + " of looks"] if looks else []
        in_full = min(most, _IN_FULL)
        old = sum(not baseline.has_new(finding) for finding in violations) if baseline else 0
        notes = [*report.notes, *(baseline.notes if baseline else ())]
        judged = [f for f in self.findings if f.standing == "confirmed" and f.priority <= "P1"]
        judged = baseline.only("new", judged) if baseline else judged
        if rest := len(self.findings) - len(violations) - len(judged):
            notes.insert(0, f"The full report also has {count(rest, 'finding')} to consider.")
        if baseline and (old := old - len(warnings)) > 0:
            notes.insert(0, f"Already in {baseline.name}: {count(old, 'violation')}.")
        what = "UI review of uncommitted changes" if self.is_edited else "UI review"
        sections = [
            f"{_SIGNS[self.gate[0]]} **{what}: {literal(self.gate[1])}.** {', '.join(counts)}.",
            *_section("Not reviewed", _bullets(map(_short, report.gaps()), most)),
            *_section(
                "New" if baseline else "Violations",
                *map(self._finding, new[:in_full]),
                _bullets(map(self._headline, new[in_full:]), most),
            ),
            *_section("Judged and confirmed", _bullets(map(self._headline, judged), most)),
            *_section("Fixed", _bullets((prose(shorten(f, _LONGEST_TEXT)) for f in fixed), most)),
            *_section("Looks different", *map(self._change, looks[:most])),
            *_section(
                literal(baseline.warnings_heading) if baseline else "",
                _bullets(map(self._headline, warnings), most),
            ),
        ]
        if notes:
            listed = _bullets(map(_short, notes), most)
            sections.append(f"<details><summary>Notes</summary>\n\n{listed}\n\n</details>")
        run = f" [The run and its report]({self.run_url})." if self.run_url else ""
        of = f" at {code(self.commit[:7])}" if self.commit else ""
        return "\n\n".join([*sections, f"<sub>agentic-evals{of}: {report.extent}.{run}</sub>"])

    def _headline(self, finding: Finding) -> str:
        title = prose(shorten(finding.title, _LONGEST_TEXT))
        sources = [
            linked(source, self.link) + (" (a guess)" if source.is_guess else "")
            for source, _ in finding.origins[:3]
        ]
        return f"**{finding.priority}** {title}" + (f", in {', '.join(sources)}" if sources else "")

    def _finding(self, finding: Finding) -> str:
        place = finding.places[0]
        more = f" In all, {finding.reach}." if len(finding.places) > 1 else ""
        lines = [
            f"- {self._headline(finding)}",
            f"  - {_seen_at(place)}{_short(place.detail)}{more}",
            f"  - Fix: {prose(shorten(' '.join(finding.fix.split()), _LONGEST_TEXT))}",
        ]
        if place.outline and (link := self.picture(place.evidence[0])):
            lines.append(f"\n  ![The fault, outlined in pink]({link})")
        return "\n".join(lines)

    def _change(self, change: VisualChange) -> str:
        links = [self.picture(name) for name in (change.before, change.after) if name]
        line = f"- {_short(change.summary)}."
        if not (links and all(links)):
            return line
        cells = (
            f"![{when}]({link})" for when, link in zip(("Before", "After"), links, strict=True)
        )
        return f"{line}\n\n  | Before | After |\n  |---|---|\n  | {' | '.join(cells)} |"


def _seen_at(place: Place) -> str:
    if not place.is_on_page:
        return ""
    state = f", {_short(place.state)}" if place.state else ""
    page = code(shorten(place.story.label if place.story else place.route, 120))
    return f"On {page} at {place.viewport}{state}: "


def _short(text: str) -> str:
    return literal(shorten(text, _LONGEST_TEXT))


def _bullets(lines: Iterable[str], most: int) -> str:
    listed = list(lines)
    more = [f"And {len(listed) - most} more, in the full report."] if len(listed) > most else []
    return "\n".join(f"- {line}" for line in (*listed[:most], *more))


def _section(heading: str, *blocks: str) -> list[str]:
    return [f"### {heading}", "\n".join(filter(None, blocks))] if any(blocks) else []
