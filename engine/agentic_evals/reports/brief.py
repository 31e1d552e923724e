"""One finding in Markdown, complete enough to act on without its screenshot."""

import shlex
import textwrap
from collections.abc import Callable

from agentic_evals.findings.ranking import why_priority
from agentic_evals.model.findings import Finding, Place, Source
from agentic_evals.model.flows import state_in
from agentic_evals.model.plan import Plan
from agentic_evals.model.text import count, shorten
from agentic_evals.model.urls import route_of
from agentic_evals.reports.markdown_escaping import code, fenced, literal, prose

_PLACES_IN_FULL = 8
_PLACES_IN_SHORT = 40
_VERDICTS = {
    "violation": "A measured violation",
    "advice": "Advice: true, but a matter of good practice",
    "unsure": "Unsure: this needs a person's eyes",
}
_STANDINGS = {
    "confirmed": "and confirmed by measurement",
    "opinion": "as a matter of opinion",
    "unsure": "and left for a person to check",
}
_HISTORY = {"new": "", "persistent": " Seen before.", "regression": " Fixed once, and back again."}


Link = Callable[[Source], str | None]


def brief(finding: Finding, plan: Plan, depth: int = 2, link: Link = lambda _: None) -> str:
    """The text under a finding's title, with headings at the given depth."""
    heading = "#" * depth
    rules = ", ".join(map(code, dict.fromkeys(place.rule for place in finding.places)))
    criteria = f", WCAG {', '.join(finding.wcag)}" if finding.wcag else ""
    verify = code(verify_command(finding, plan))
    verdict = _VERDICTS[finding.verdict]
    if finding.standing:
        judge = literal(finding.places[0].judge or "a model")
        verdict = f"Judged by {judge}, {_STANDINGS[finding.standing]}"
    sections = [
        literal(finding.description),
        f"**{verdict}** ({rules}{criteria}). {why_priority(finding)}{_HISTORY[finding.history]}",
        f"{heading} Fix",
        prose(finding.fix),
        *_origins(finding, link),
        f"{heading} Evidence: {finding.reach}",
        *_places(finding, link),
        *_debate(finding, heading),
        *_steps(finding.places[0], heading),
        f"It is fixed when {verify} says so, or, on a machine without this run, "
        "when this no longer reports it:",
        fenced(_command(finding, plan), "sh"),
    ]
    return "\n\n".join(filter(None, sections))


def verify_command(finding: Finding, plan: Plan) -> str:
    return f"agentic-evals verify {finding.id}{_model(finding, plan)}"


def titled_brief(finding: Finding, plan: Plan, depth: int = 1, prefix: str = "") -> str:
    title = f"{'#' * depth} {prefix}{finding.priority}: {prose(finding.title)}"
    return f"{title}\n\n{brief(finding, plan, depth + 1)}"


def linked(source: Source, link: Link) -> str:
    url = link(source)
    return f"[{code(source.where)}]({url})" if url else code(source.where)


def _origins(finding: Finding, link: Link) -> list[str]:
    """Those of a finding in files are its places."""
    origins = finding.origins if finding.places[0].is_on_page else []
    lines = [
        f"- {linked(source, link)}"
        + (f", {code(source.declaration)}" if source.declaration else "")
        + (f", for {places} places" if places > 1 else "")
        + (" (a guess)" if source.is_guess else "")
        for source, places in origins[:_PLACES_IN_SHORT]
    ]
    if len(origins) > len(lines):
        lines.append(f"- And {len(origins) - len(lines)} more, which the JSON report lists.")
    callers = [
        f"{linked(caller, link)} in {literal(caller.component)}" for caller in finding.callers
    ]
    chain = [f"It is rendered by {', from '.join(callers)}."] if callers else []
    return ["In the source:", "\n".join(lines), *chain] if lines else []


def _places(finding: Finding, link: Link) -> list[str]:
    blocks = []
    for number, place in enumerate(finding.places[:_PLACES_IN_FULL], 1):
        widths = f" at {', '.join(place.viewports)}" if place.is_on_page else ""
        widths += f", from {code(place.source.where)}" if place.source else ""
        url = link(place.origin) if place.origin and place.file else None
        where = f"[{_where(place)}]({url})" if url else _where(place)
        lines = [where + widths, literal(place.detail)]
        if place.story:
            lines.append(literal(f"In the story {place.story.label}."))
        if place.announced:
            lines.append(literal(f"A screen reader announces: {place.announced}."))
        if place.snippet or place.output:
            lines.append(fenced(place.snippet or place.output, "html" if place.is_on_page else ""))
        if place.fix not in finding.fix:
            lines.append(prose(place.fix))
        blocks.append(f"{number}. " + textwrap.indent("\n\n".join(lines), "   ").lstrip())
    rest = finding.places[_PLACES_IN_FULL:]
    if rest:
        blocks.append("Also at:")
        blocks.append("\n".join(f"- {_where(place)}" for place in rest[:_PLACES_IN_SHORT]))
    if len(rest) > _PLACES_IN_SHORT:
        blocks.append(f"And at {count(len(rest) - _PLACES_IN_SHORT, 'more place')}.")
    return blocks


def _debate(finding: Finding, heading: str) -> list[str]:
    remarks = (
        remark
        for remark in (*finding.places[0].debate, *finding.debate)
        if remark.step not in ("priority", "fix")
    )
    lines = [f"- {literal(f'{remark.heading}. {remark.reason}')}" for remark in remarks]
    return [f"{heading} Debate", "\n".join(lines)] if lines else []


def _where(place: Place) -> str:
    if not place.is_on_page:
        return code(place.where) if place.file else "In the project"
    page = code(shorten(place.url, 200)) + (f" ({literal(place.state)})" if place.state else "")
    return f"{code(shorten(place.selector, 300))} on {page}" if place.snippet else page


def _steps(place: Place, heading: str) -> list[str]:
    if not place.is_on_page:
        return []
    width = place.viewport.partition("x")[0]
    look = f"Inspect {code(place.selector)}." if place.snippet else "Open the browser's console."
    if place.steps:
        look = literal(place.steps) + (f" It is {code(place.selector)}." if place.snippet else "")
    start = "the app" if state_in(place.url) else code(place.url)
    steps = (
        f"1. Open {start} in a window {width} px wide.\n"
        f"2. {look}\n"
        f"3. Observe: {literal(place.detail)}"
    )
    return [f"{heading} Steps to reproduce", steps]


def _command(finding: Finding, plan: Plan) -> str:
    options = plan.options
    pages = [page for page in plan.pages if page.url in finding.urls[:4]]
    # A sample's places have the ids of its pattern, which only a crawl gives it.
    is_few = len(pages) <= 3 and all(p.route == route_of(p.address) and not p.folder for p in pages)
    targets = [page.url for page in pages] if is_few else options.shown_targets
    targets += ["--crawl"] if options.crawl and not is_few else []
    words = ["agentic-evals", "review"]
    if any(place.is_on_page for place in finding.places):
        words += ["--demo"] if options.demo else targets
    for name in dict.fromkeys(p.eval for p in finding.places if p.basis == finding.basis):
        words += ["--eval", name]
    is_own = any(place.eval in plan.own | plan.on_files for place in finding.places)
    if any(is_own or each.kind in ("server", "login", "flow") for each in plan.code):
        words.append("--trust")
    if options.level != "AA":
        words += ["--level", options.level]
    if options.max_pages:
        words += ["--max-pages", str(options.max_pages)]
    if options.block_external:
        words.append("--block-external")
    if options.signed_out:
        words.append("--signed-out")
    if options.insecure:
        words.append("--insecure")
    return shlex.join(words) + _model(finding, plan)


def _model(finding: Finding, plan: Plan) -> str:
    is_needed = finding.basis == "judged"
    return f" --model {shlex.quote(plan.model.name)}" if plan.model and is_needed else ""
