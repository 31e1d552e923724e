"""Links that lead nowhere, and pages that cannot be told apart by their titles."""

from collections.abc import Iterator

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.probes.links import LINKS, Link, Links
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.dom import Dom
from agentic_evals.model.observations import Note, Observation, Rule
from agentic_evals.model.stable import stable_url
from agentic_evals.model.text import shorten, some_of
from agentic_evals.model.urls import is_same_origin, without_origin
from agentic_evals.model.words import phrases

BROKEN = Rule(
    id="link-broken",
    title="Links lead to pages that do not exist",
    why="People reach an error instead of what they were promised.",
    severity="serious",
    test="A link to the page's own origin is answered with 404 or 410. "
    "A server error or no answer is unsure. Other origins are never asked, nor is a link that "
    "sounds like signing out or deleting.",
)
NO_TARGET = Rule(
    id="link-target-missing",
    title="Links lead to a part of the page that does not exist",
    why="Nothing happens when people follow them.",
    severity="moderate",
    test="No element has the id or name in a visible link's fragment. Routes, and links marked as "
    "worked by a script, are exempt. It is unsure if no such link on the page has a target.",
)
SAME_TITLE = Rule(
    id="title-repeated",
    title="Different pages have the same title",
    why="Tabs, bookmarks, history and search results all look alike.",
    severity="moderate",
    test="The server sends this page and one that it links to with one title and different <h1> "
    "headings. Always advice.",
)


@measured(
    agent="information-architecture",
    needs=[LINKS, DOM],
    rules=[BROKEN, NO_TARGET, SAME_TITLE],
    depth=Depth.DEEP,
    viewports="widest",
)
def links(view: View) -> Iterator[Observation | Note]:
    """Broken links and repeated titles, by asking the page's own origin."""
    evidence = view[LINKS]
    elsewhere = {
        link.url
        for link in evidence.all
        if link.url.startswith("http") and not is_same_origin(link.url, view.url)
    }
    if elsewhere:
        yield Note("Links to other origins were not followed.")
    for link in evidence.all:
        if link.answer:
            yield from _broken(link, view.url)
    yield from _missing_targets(evidence.all)
    yield from _same_title(evidence, view[DOM], view.url)


def _broken(link: Link, page_url: str) -> Iterator[Observation]:
    assert link.answer
    status = link.answer.status
    if status in (404, 410) or status is None or status >= 500:
        shown = shorten(without_origin(link.url, page_url), 200)
        is_missing = status in (404, 410)
        yield Observation(
            rule=BROKEN,
            element=link.element,
            verdict="violation" if is_missing and not link.may_be_completed else "unsure",
            subject=stable_url(link.url, page_url),
            title="" if is_missing else "To check: links to pages that fail to answer",
            steps="Follow it.",
            detail=f"{shown} answered {status}." if status else f"{shown} gave no final answer.",
            fix=f"Correct the address in {link.element.label}, or put a page at {shown}.",
        )


def _missing_targets(every: tuple[Link, ...]) -> Iterator[Observation]:
    within = [link for link in every if link.element.attributes["href"].startswith("#")]
    missing = [link for link in every if link.misses_fragment and link.element.visible]
    # A script may treat every fragment as a route.
    may_be_routes = len(missing) > 2 and all(
        link.misses_fragment or link.url.endswith("#") for link in within
    )
    for link in missing:
        if phrases("starts_with_skip", link.element).search(link.element.text):
            # The keyboard eval reports a skip link, by using it.
            continue
        name = link.url.partition("#")[2]
        yield Observation(
            rule=NO_TARGET,
            element=link.element,
            verdict="unsure" if may_be_routes else "violation",
            steps="Follow it.",
            detail=f'Nothing on the page has the id "{name}".',
            fix=f'Give id="{name}" to what {link.element.label} is meant to lead to.',
        )


def _same_title(evidence: Links, dom: Dom, page_url: str) -> Iterator[Observation]:
    own = evidence.own
    title = next((element for element in dom.elements if element.tag == "title"), None)
    others = [
        without_origin(answer.url, page_url)
        for answer in (link.answer for link in evidence.all)
        if answer and answer.status == 200 and answer.title == own.title
        if answer.heading and own.heading and answer.heading != own.heading
    ]
    # As the page shows it, since the server's markup is not masked.
    heading = next((element.text for element in dom.elements if element.tag == "h1"), "Orders")
    if others and title and title.own_text == own.title:
        yield Observation(
            rule=SAME_TITLE,
            element=title,
            verdict="advice",
            detail=f'"{own.title}" is also the title of {some_of(others)}.',
            fix=f'Start the <title> with the name of this page, such as "{shorten(heading, 60)}".',
        )
