"""Whether people can tell where they are, and find their way through a long page."""

from collections.abc import Iterator

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.probes.passages import PASSAGES, Passage
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.dom import HEADINGS, Element
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.semantics import closest, is_link
from agentic_evals.model.urls import leads_to
from agentic_evals.model.visibility import is_seen

UNMARKED = Rule(
    id="current-page-unmarked",
    title="The navigation does not show which page this is",
    why="People lose their bearings, and follow a link to where they already are.",
    severity="minor",
    test="In a navigation of three links or more, the one to this page looks like the rest and "
    "has no aria-current. Always advice.",
)
WALL = Rule(
    id="wall-of-text",
    title="Long stretches of text have no heading",
    why="People scan a page by its headings, and cannot find their place without them.",
    severity="minor",
    effort="medium",
    test="Over 900 words of paragraphs follow one another with no heading. Always advice.",
)

_MAX_WORDS = 900
_LOOKS = ("color", "background-color", "font-weight", "text-decoration-line", "border-bottom-color")


@measured(
    agent="information-architecture",
    needs=[DOM, PASSAGES],
    rules=[UNMARKED, WALL],
    depth=Depth.DEEP,
    viewports="widest",
    _in_states=False,
)
def wayfinding(view: View) -> Iterator[Observation]:
    """Navigation that hides where you are, and long text with no headings."""
    for element in view[DOM].elements:
        if closest(element, {"nav", "navigation"}) is element and not closest(element, {"footer"}):
            yield from _unmarked(element, view.url)
    stretch: list[Passage] = []
    for passage in (*view[PASSAGES].all, None):
        if passage is None or closest(passage.element, {"heading", "dt", "summary", *HEADINGS}):
            yield from _wall(stretch)
            stretch = []
        elif passage.block.tag == "p" and not closest(passage.block, {"li", "td", "dd"}):
            stretch.append(passage)


def _unmarked(navigation: Element, page_url: str) -> Iterator[Observation]:
    links = [inner for inner in navigation.descendants() if is_link(inner) and is_seen(inner)]
    here = [link for link in links if leads_to(link.attributes.get("href", ""), page_url)]
    if len(links) < 3 or len(here) != 1 or not here[0].text:
        return
    looks = [
        [element.style.get(name) for element in (link, link.parent or link) for name in _LOOKS]
        + [
            element.attributes.get(n)
            for element in (link, link.parent or link)
            for n in ("class", "aria-current")
        ]
        for link in links
    ]
    if all(look == looks[0] for look in looks):
        yield Observation(
            rule=UNMARKED,
            element=here[0],
            verdict="advice",
            detail=f"It leads to this page, and looks like the other {len(links) - 1} links.",
            fix=f'Set aria-current="page" on {here[0].label}, and style that attribute.',
        )


def _wall(stretch: list[Passage]) -> Iterator[Observation]:
    words = sum(len(passage.words) for passage in stretch)
    if words > _MAX_WORDS:
        yield Observation(
            rule=WALL,
            element=stretch[0].block,
            verdict="advice",
            detail=f"{words} words in {len(stretch)} paragraphs follow with no heading.",
            fix=f"Add a heading every few hundred words, from {stretch[0].block.label} on.",
        )
