"""Reading a page whose data went wrong."""

from dataclasses import replace

from agentic_evals.browser.probes.troubles import Troubled, words_of
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import Picture
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.routes import pattern_of
from agentic_evals.model.terms import Box
from agentic_evals.model.text import shorten, some_of
from agentic_evals.model.words import phrases

LOOKS_EMPTY = Rule(
    id="looks-empty",
    title="Missing data looks as if there were none",
    why="People believe that they have no orders or owe nothing, and act on that.",
    severity="serious",
    test="With a 500 or no answer, the page says what it says for an empty list, or that there is "
    "nothing, or shows zeros, and no word of a failure. With no answer it is advice.",
)


def claims_nothing(troubled: Troubled) -> Element | None:
    """The text by which the page says that there is no data, if it does not say why."""
    difference, said = troubled.difference, troubled.news
    if any(phrases("reports_failure", element).search(element.own_text) for element in said):
        return None
    claims = (
        element
        for element in said
        if words_of(element) in troubled.when_empty
        or phrases("nothing_here", element).search(element.own_text)
    )
    return next(claims, None if said else next(iter(difference.zeros), None))


def of_request(troubled: Troubled, observation: Observation, at: list[Element]) -> Observation:
    """The fault belongs to the request, and is pictured where some elements are or were."""
    picture = None
    if at and troubled.screenshot:
        left, top = min(e.box.x for e in at), min(e.box.y for e in at)
        box = Box(
            left, top, max(e.box.right for e in at) - left, max(e.box.bottom for e in at) - top
        )
        is_in_sight = troubled.screenshot.area.holds(left, top)
        picture = Picture(troubled.screenshot, box) if is_in_sight else None
    return replace(observation, subject=pattern_of(troubled.request), picture=picture)


def quoted(elements: list[Element]) -> str:
    return some_of(f'"{shorten(e.own_text, 40)}"' if e.own_text else e.label for e in elements)
