"""Lighthouse's report as observations. Where we have a rule for a fault, it is given that rule."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from typing import Any
from urllib.parse import urljoin

from agentic_evals.evals.accessibility.axe import observe
from agentic_evals.evals.api import Depth, Eval
from agentic_evals.evals.files import Files, Setup
from agentic_evals.evals.performance_perception.page_weight import BLOCKING, OVERSIZED, UNSIZED
from agentic_evals.evals.performance_perception.vitals import (
    DEVELOPMENT,
    NO_TIMINGS,
    SHIFTS,
    SLOW_PAINT,
)
from agentic_evals.model.code import Code
from agentic_evals.model.dom import Dom, Element
from agentic_evals.model.evidence import AxeCheck, AxeResult
from agentic_evals.model.lighthouse import CATEGORIES, Category, LighthouseScores
from agentic_evals.model.observations import Note, Observation, Rule
from agentic_evals.model.stable import stable_url
from agentic_evals.model.text import shorten, some_of
from agentic_evals.model.urls import without_origin
from agentic_evals.processes import node_tools
from agentic_evals.processes.node_tools import Tool

LOW_SCORE = Rule(
    id="lighthouse-score",
    title="A Lighthouse score is below its threshold",
    why="The project's config sets the lowest score that it accepts.",
    severity="serious",
    effort="medium",
    test="A category scores less than thresholds.lighthouse in config.json asks.",
)
ALSO_CHECKED_BY = {
    "lighthouse/errors-in-console": ("page-errors", "uncaught-error", "failed-resource"),
    "lighthouse/font-size": ("typography", "text-tiny"),
    "lighthouse/link-text": ("link-text", "link-purpose"),
    "lighthouse/viewport": ("touch", "viewport-not-declared"),
}
"""For an audit, our eval that looks for the same fault more closely, and its rules."""

_METRICS = {
    "largest-contentful-paint": (SLOW_PAINT, "the largest paint"),
    "cumulative-layout-shift": (SHIFTS, "the layout shift"),
}
_OF_ITEMS = {
    "render-blocking-resources": BLOCKING,
    "render-blocking-insight": BLOCKING,
    "unsized-images": UNSIZED,
    "uses-responsive-images": OVERSIZED,
}
_REPEAT_A_METRIC = re.compile(
    r"largest-contentful-paint-element|layout-shifts|(cls-culprits|lcp-(breakdown|phases))-insight"
)
_FORMER_NAMES = {
    "dom-size-insight": "dom-size",
    "duplicated-javascript-insight": "duplicated-javascript",
    "font-display-insight": "font-display",
    "lcp-discovery-insight": "prioritize-lcp-image",
    "legacy-javascript-insight": "legacy-javascript",
    "third-parties-insight": "third-party-summary",
    "viewport-insight": "viewport",
    "cache-insight": "uses-long-cache-ttl",
    "modern-http-insight": "uses-http2",
}
"""Of the audits that Lighthouse 13 renamed, by which their rules are still known."""
_OF_THE_SERVER = re.compile(r"cache|compression|http|server-response|latency|redirects|robots")
_BLOCKED = re.compile(r"net::ERR_|WebSocket connection")
_MARKDOWN_LINK = re.compile(r"\[([^\]]*)\]\(([^)]*)\)")
_GOOD, _POOR = 0.9, 0.5
_CLEARLY_GOOD = {_GOOD: 0.97, _POOR: 0.75}
"""By the score that passes, the one that a lucky load does not reach."""
_MAX_ITEMS = 30


def lighthouse_tool(files: Files) -> Tool | None:
    own = node_tools.installed("lighthouse", files.folder, files.folder)
    return own or node_tools.pinned("lighthouse")


def _setup(files: Files) -> Setup:
    if not ((tool := lighthouse_tool(files)) and node_tools.node()):
        return Setup(missing=node_tools.how_to_get("lighthouse"))
    return Setup(code=() if tool.is_pinned else (Code.of("program", "node_modules/lighthouse"),))


LIGHTHOUSE = Eval(
    id="lighthouse",
    agent="performance-perception",
    summary="Lighthouse's audits and scores, on a sample of the pages.",
    rules=(LOW_SCORE,),
    depth=Depth.FULL,
    viewports="narrowest",
    setup=_setup,
    timing="alone",
)


def drop_quotations(report: dict[str, Any]) -> None:
    """Lighthouse saw the page with no masks."""
    for item in (item for audit in report["audits"].values() for item in _items(audit)):
        for name in ("text", "href"):
            item.pop(name, None)


class Audits:
    def __init__(self, report: dict[str, Any], is_served_by_us: bool, is_blocking: bool) -> None:
        self._report = report
        self._url = report["finalDisplayedUrl"]
        self._is_served_by_us = is_served_by_us
        self._is_blocking = is_blocking
        given = {name: report["categories"][name]["score"] for name in CATEGORIES}
        self._scores = {name: None if n is None else round(n * 100) for name, n in given.items()}
        if self._is_development:
            self._scores["performance"] = None

    def scores(self, url: str) -> LighthouseScores:
        version = self._report["lighthouseVersion"]
        return LighthouseScores(url=url, version=version, scores=self._scores)

    def notes(self, least: Mapping[Category, float]) -> Iterator[Note]:
        audits = self._report["audits"].values()
        if crashed := [audit["id"] for audit in audits if audit["scoreDisplayMode"] == "error"]:
            yield Note(f"Lighthouse could not finish {some_of(crashed)}.", sampled=True)
        if unscored := [name for name in least if self._scores[name] is None]:
            is_unbuilt = self._is_development and "performance" in unscored
            remedy = " Review a production build for that." if is_unbuilt else ""
            yield Note(f"Lighthouse gave no score for {some_of(unscored)}.{remedy}", partial=True)
        if long := [each["id"] for each in self._failed if len(_items(each)) > _MAX_ITEMS]:
            yield Note(f"Only {_MAX_ITEMS} places are listed of {some_of(long)}.", sampled=True)
        if self._is_development:
            yield Note(NO_TIMINGS, sampled=True)

    def observations(self, dom: Dom, least: Mapping[Category, float]) -> Iterator[Observation]:
        for audit in self._failed:
            yield from self._observations(audit, dom)
        for name, score in self._scores.items():
            if score is not None and score < least.get(name, 0):
                yield Observation(
                    rule=LOW_SCORE,
                    subject=name,
                    cause=name,
                    title=f"Lighthouse's {name} score is below {least[name]:g}",
                    detail=f"It is {score}; it needs {least[name]:g}.",
                    fix=f"Fix Lighthouse's other {name} findings.",
                )

    @property
    def near_limit(self) -> frozenset[str]:
        """The rules of the timed audits that did not pass clearly."""
        listed = self._report["categories"]["performance"]["auditRefs"]
        audits = (self._report["audits"][audit["id"]] for audit in listed)
        return frozenset(
            _METRICS[name][0].id if name in _METRICS else f"lighthouse/{name}"
            for audit in audits
            if audit["scoreDisplayMode"] in ("numeric", "metricSavings")
            for name in [_FORMER_NAMES.get(audit["id"], audit["id"])]
            if (audit["score"] or 0) < _CLEARLY_GOOD[_GOOD if name in _METRICS else _POOR]
        )

    @cached_property
    def _is_development(self) -> bool:
        requests = _items(self._report["audits"].get("network-requests", {}))
        return any(DEVELOPMENT.search(request["url"]) for request in requests)

    @cached_property
    def _failed(self) -> list[dict[str, Any]]:
        failed, is_stand_in = {}, self._is_served_by_us or self._is_development
        for category in CATEGORIES:
            for listed in self._report["categories"][category]["auditRefs"]:
                name = _FORMER_NAMES.get(listed["id"], listed["id"])
                audit = self._report["audits"][listed["id"]] | {"id": name}
                bar = _GOOD if name in (*_METRICS, "unsized-images") else _POOR
                is_timing = category == "performance" and name not in ("unsized-images", "viewport")
                is_left_out = (
                    listed.get("group") == "hidden"
                    or name == "bf-cache"  # Playwright turns that cache off.
                    or _REPEAT_A_METRIC.fullmatch(name)
                    or (is_stand_in and _OF_THE_SERVER.search(name))
                    or (self._is_development and is_timing)
                )
                if audit["score"] is not None and audit["score"] < bar and not is_left_out:
                    failed[name] = audit
        return list(failed.values())

    def _observations(self, audit: dict[str, Any], dom: Dom) -> Iterator[Observation]:
        name, items = audit["id"], _items(audit)
        axe = (audit.get("details") or {}).get("debugData") or {}
        advice = _MARKDOWN_LINK.search(audit["description"])
        shown = f" ({audit['displayValue']})" if audit.get("displayValue") else ""
        is_metric = audit["scoreDisplayMode"] == "numeric" and not audit.get("details")
        whole = Observation(
            rule=Rule(
                id=f"lighthouse/{name}",
                title=audit["title"].replace("`", "") + (" is poor" if is_metric else ""),
                why=_MARKDOWN_LINK.sub(r"\1", audit["description"].partition(" [Learn")[0]),
                severity="moderate" if is_metric else "minor",
            ),
            verdict="advice",
            subject="the page",
            detail=f"Lighthouse: {audit['title']}{shown}.".replace("`", "").replace("\xa0", " "),
            fix="Follow Lighthouse's advice" + (f": {advice[2]}" if advice else "."),
        )
        if name in _METRICS:
            yield replace(whole, rule=_METRICS[name][0], subject=_METRICS[name][1])
            return
        whole = replace(whole, rule=_OF_ITEMS.get(name, whole.rule))
        if not items:
            yield whole
        for item in items[:_MAX_ITEMS]:
            element = _located(item, dom, self._url)
            said = item.get("description") or item.get("text") or item.get("reason") or ""
            is_icon = self._is_served_by_us and "/favicon.ico" in str(item.get("sourceLocation"))
            if is_icon or (self._is_blocking and _BLOCKED.search(str(said))):
                continue
            if element and "tags" in axe:
                yield _as_axe_does(audit, axe, item, element)
                continue
            if name == "image-delivery-insight" and "larger than" in str(item.get("subItems")):
                yield replace(
                    whole,
                    rule=OVERSIZED,
                    element=element,
                    subject="" if element else stable_url(item["url"], self._url),
                )
                continue
            url = item["url"] if isinstance(item.get("url"), str) else ""
            subject = stable_url(url, self._url) if url else str(said or item.get("href", ""))
            about = shorten(without_origin(f"{url} {said}".strip(), self._url), 200)
            if element or subject or item is items[0]:
                yield replace(
                    whole,
                    element=element,
                    subject="" if element else subject or whole.subject,
                    detail=f"{whole.detail} {about}".strip(),
                )


def _as_axe_does(
    audit: dict[str, Any], axe: dict[str, Any], item: dict[str, Any], element: Element
) -> Observation:
    reasons = [line.strip() for line in item["node"].get("explanation", "").split("\n")[1:]]
    colours = re.search(r"color: (#\w+), background color: (#\w+).*ratio of ([\d.]+)", str(reasons))
    keys = ("fgColor", "bgColor", "expectedContrastRatio")
    data = dict(zip(keys, colours.groups(), strict=True)) if colours else {}
    checks = tuple(AxeCheck("", reason, data, ()) for reason in reasons if reason)
    impact = axe.get("impact") or "moderate"
    result = AxeResult(
        audit["id"], audit["title"], tuple(axe["tags"]), impact, True, element, checks
    )
    return observe(result, "AA")


def _items(audit: dict[str, Any]) -> list[dict[str, Any]]:
    details = audit.get("details") or {}
    return details.get("items") or [] if details.get("type") in ("table", "opportunity") else []


def _located(item: dict[str, Any], dom: Dom, url: str) -> Element | None:
    """Its selectors are neither unique nor always valid, so they are compared and not run."""
    if not (node := item.get("node")):
        links = (
            element
            for element in dom.elements
            if element.tag == "a" and element.text == item.get("text")
        )
        leads_to = {urljoin(url, link.attributes.get("href", "")): link for link in links}
        return leads_to.get(item.get("href", ""))
    steps = node.get("selector", "").split(" > ")[::-1]
    box = node.get("boundingRect") or {"left": 0, "top": 0}
    return min(
        (
            element
            for element in dom.elements
            if list(map(_step, islice(chain([element], element.ancestors()), len(steps)))) == steps
        ),
        key=lambda element: abs(element.box.x - box["left"]) + abs(element.box.y - box["top"]),
        default=None,
    )


def _step(element: Element) -> str:
    if name := element.attributes.get("id"):
        return f"{element.tag}#{name}"
    return ".".join([element.tag, *element.attributes.get("class", "").split()[:1]])
