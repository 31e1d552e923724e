"""Single-page apps that change the page without saying so."""

from collections.abc import Iterator

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.probes.route_change import ROUTE_CHANGE
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.text import shorten

SAME_TITLE = Rule(
    id="title-unchanged",
    title="Every route has the same title",
    why="People cannot tell the pages apart in their tabs, their history or their screen reader.",
    severity="moderate",
    wcag=("2.4.2",),
    test="A script follows a link to another route with another heading, and the document's "
    "title stays the same.",
)
UNANNOUNCED = Rule(
    id="route-not-announced",
    title="A change of route is not announced",
    why="People who use a screen reader press a link, and hear nothing of the page that came.",
    severity="moderate",
    wcag=("2.4.3",),
    test="After a script has followed a link, the focus has not been moved and no live region has "
    "spoken. Always advice.",
)


@measured(
    agent="accessibility",
    needs=[ROUTE_CHANGE, DOM],
    rules=[SAME_TITLE, UNANNOUNCED],
    depth=Depth.FULL,
    viewports="widest",
    _in_states=False,
)
def route_change(view: View) -> Iterator[Observation]:
    """The title and the focus after a client-side change of route."""
    if not (change := view[ROUTE_CHANGE]):
        return
    steps = f"Tab to {change.link.label}, and press Enter."
    before, after = change.titles
    if before and before == after:
        first, second = (shorten(heading, 40) for heading in change.headings)
        yield Observation(
            rule=SAME_TITLE,
            element=next((e for e in view[DOM].elements if e.tag == "title"), None),
            subject="the title",
            steps=steps,
            detail=f'The heading goes from "{first}" to "{second}", but the title is "{before}".',
            fix="Set document.title, or render a <title>, in each route.",
        )
    if not (change.is_announced or change.focus_moved):
        yield Observation(
            rule=UNANNOUNCED,
            subject="the router",
            verdict="advice",
            steps=steps,
            detail=f"{change.route} is shown, and neither the focus nor a live region tells of it.",
            fix="After each change of route, focus the new page's heading, or announce its title.",
        )
