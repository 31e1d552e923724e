"""Whether the order of the Tab key's stops makes sense, which only a person can say."""

from collections.abc import Iterator

from agentic_evals.browser.probes.keyboard import KEYBOARD
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.evals.shared.asking_people import asking, listed, page_name, without_data
from agentic_evals.model.observations import Observation

TAB_ORDER = asking(
    "audit-tab-order",
    "2.4.3",
    "serious",
    text="Is this a sensible order for the Tab key?",
    title="The Tab key moves in an order that makes no sense",
    why="People who use a keyboard lose their place, or meet a button before its fields.",
    fix="Put the markup in the order of use, and take out any positive tabindex.",
)


@measured(
    agent="accessibility",
    needs=[KEYBOARD],
    rules=[TAB_ORDER.rule],
    depth=Depth.FULL,
    viewports="widest",
    _asks_people=True,
    _in_states=False,
)
def audit_order(view: View) -> Iterator[Observation]:
    """A question for a person, about the order of the Tab key's stops."""
    stops = list(dict.fromkeys(stop.element for stop in view[KEYBOARD].forward))
    if len(stops) > 1:
        made_of = (page_name(view.url), *without_data(stops))
        yield TAB_ORDER.about(None, listed(stops), *made_of, numbered=stops)
