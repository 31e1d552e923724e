"""Filling the template. It escapes every text, and its policy lets only our own script run."""

import base64
import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from agentic_evals.findings.ranking import why_priority
from agentic_evals.model import lighthouse
from agentic_evals.model.audit import ConformanceRow
from agentic_evals.model.findings import SECTION_HEADINGS, Finding, Place
from agentic_evals.model.observations import Swatch
from agentic_evals.model.plan import Plan
from agentic_evals.model.report import Report, RunSummary
from agentic_evals.model.rubrics import mean_scores, shown_score
from agentic_evals.model.terms import HISTORY_WORDS
from agentic_evals.model.text import count, shorten
from agentic_evals.reports.html.chart import chart
from agentic_evals.reports.html.pictures import Album, Embedded, swatch
from agentic_evals.reports.markdown_escaping import split_at_code
from agentic_evals.reports.state_map import as_flow, state_map

_HERE = Path(__file__).parent
_PLACES_LISTED = 50
_PICTURES_OF_A_FINDING = 3
_PAGES_TO_FILTER_BY = 300
_PRIORITY_WORDS = {"P0": "Fix now", "P1": "Fix next", "P2": "Plan it", "P3": "When convenient"}
_KINDS = {
    "violation": "Violation",
    "advice": "Advice",
    "confirmed": "Judged and confirmed",
    "opinion": "Opinion",
    "unsure": "Needs your eyes",
}
_STANDING_WORDS = {
    "new": "Not in {}",
    "newer-rule": "Rule newer than {}",
    "accepted": "Already in {}",
}


@dataclass
class _Card:
    finding: Finding
    places: list[Place]
    facets: dict[str, list[str]]
    """What each filter finds it under."""
    section: str
    is_new: bool
    """It has a place that the baseline or the earlier commit lacks."""
    pictures: list[tuple[Place, Embedded]]
    before: Embedded | None = None
    """The first picture's page, before its data went wrong."""

    @property
    def swatch(self) -> Swatch | None:
        """Of the place whose colour the fix names."""
        named = (place for place in self.finding.places if self.finding.fix.startswith(place.fix))
        return next(named, self.places[0]).swatch


def html_report(
    report: Report,
    plan: Plan,
    folder: Path,
    runs: Sequence[RunSummary],
    gate: tuple[str, str],
    conformance: Sequence[ConformanceRow] = (),
) -> str:
    """`runs` are the comparable ones, and `gate` is the outcome with its headline."""
    album = Album(folder)
    failed = [
        (page, step, album.embed(step.evidence[0]) if step.evidence else None)
        for page, step in report.failed_steps
    ]
    looks = [
        (change, [album.embed(name) for name in (change.before, change.after) if name])
        for change in (report.baseline.visual_changes if report.baseline else ())
    ]
    names = _page_names(plan)
    cards = [_card(finding, report, names) for finding in report.findings]
    cards.sort(key=lambda card: not card.is_new)
    counted = [card for card in cards if card.is_new or not report.baseline]
    # Every finding gets its first picture before any gets a second.
    for turn in range(_PICTURES_OF_A_FINDING):
        for card in cards:
            for place in _pictured(card.places)[turn : turn + 1]:
                if picture := album.embed(place.evidence[0]):
                    card.pictures.append((place, picture))
                    if place.has_before and not turn:
                        card.before = album.embed(place.evidence[-1])
    style, script = ((_HERE / name).read_text("utf-8") for name in ("report.css", "report.js"))
    environment = Environment(
        loader=FileSystemLoader(_HERE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"counted": count, "score": shown_score, "shorten": shorten}
    environment.filters |= {"swatch": swatch, "why": why_priority, "with_code": _with_code}
    return environment.get_template("report.html").render(
        report=report,
        plan=plan,
        gate=gate,
        cards=cards,
        conformance=conformance,
        headings={**SECTION_HEADINGS, "others": "Other findings, which do not fail the run"},
        names=names,
        state_map=state_map(report),
        as_flow=lambda page, row: as_flow(page, row, plan),
        filters=_filters(cards),
        priorities=Counter(card.finding.priority for card in counted),
        priority_words=_PRIORITY_WORDS,
        failed=failed,
        album=album,
        chart=chart([run for run in runs if run.at <= report.at]),
        means=mean_scores(report.scores),
        lighthouse_heading=lighthouse.heading(report.lighthouse),
        looks=looks,
        style=Markup(style),
        script=Markup(script),
        policy=(
            f"default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; "
            f"style-src {_hash(style)}; script-src {_hash(script)}"
        ),
    )


def _page_names(plan: Plan) -> dict[str, str]:
    """By URL: the route, where that is enough to tell the pages apart."""
    sharing = Counter(page.route for page in plan.pages)
    names = {p.url: p.route if sharing[p.route] == 1 else p.url for p in plan.pages}
    return names | {page.url: page.story.label for page in plan.pages if page.story}


def _card(finding: Finding, report: Report, names: dict[str, str]) -> _Card:
    baseline = report.baseline
    standings = {
        place.id: baseline.standing_in(finding, place) if baseline else None
        for place in finding.places
    }
    turns: Counter[str] = Counter()

    def order(place: Place) -> tuple[bool, int]:
        """What is new comes first, and then one place of each page before a second of any."""
        turns[place.url] += 1
        return standings[place.id] == "accepted", turns[place.url]

    facets: dict[str, list[str]] = {
        "priority": [finding.priority],
        "kind": [_KINDS[finding.kind]],
        "area": [finding.domain.replace("-", " ").capitalize().replace("Ux", "UX")],
        # What is new to this machine may be old in the baseline, and only that one counts.
        "history": [] if baseline else [HISTORY_WORDS[finding.history].capitalize()],
        "baseline": [
            words.format(baseline.name)
            for key, words in _STANDING_WORDS.items()
            if baseline and key in standings.values()
        ][:1],
        "page": [names.get(url, url) for url in finding.urls[:_PAGES_TO_FILTER_BY]],
    }
    is_new = "new" in standings.values()
    is_other = baseline and not is_new and finding.section == "findings"
    places = sorted(finding.places, key=order)[:_PLACES_LISTED]
    return _Card(finding, places, facets, "others" if is_other else finding.section, is_new, [])


def _with_code(text: str) -> Markup:
    parts = enumerate(split_at_code(text))
    return Markup().join(Markup("<code>%s</code>") % part if n % 2 else part for n, part in parts)


def _pictured(places: list[Place]) -> list[Place]:
    """A shared header would give the same picture on every page."""
    distinct: dict[str, Place] = {}
    for place in (
        place for place in places if (place.outline or place.has_before) and place.evidence
    ):
        distinct.setdefault(place.snippet, place)
    return list(distinct.values())


def _filters(cards: list[_Card]) -> dict[str, list[str]]:
    filters = {}
    for name in cards[0].facets if cards else ():
        values = sorted({value for card in cards for value in card.facets[name]})
        # A list of pages that was cut short would hide findings that are on them.
        is_cut = name == "page" and len(values) >= _PAGES_TO_FILTER_BY
        if len(values) > 1 and not is_cut:
            filters[name] = values
    return filters


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
