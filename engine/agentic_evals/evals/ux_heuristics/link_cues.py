"""Links that do something other than what they lead people to expect."""

import re
from collections.abc import Iterator

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.probes.passages import GENERATED
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.semantics import is_link
from agentic_evals.model.visibility import is_exposed
from agentic_evals.model.words import phrases

NEW_WINDOW = Rule(
    id="new-window-unannounced",
    title="Links open a new tab without saying so",
    why="Back stops working, and people who cannot see the tabs do not know why.",
    severity="minor",
    test='A link has target="_blank", and no words, description or icon that warns of it. Always '
    "advice.",
)
FILE = Rule(
    id="file-link-unannounced",
    title="Links to files do not name the kind of file",
    why="People expect a page, and get a download that their device may not open.",
    severity="minor",
    test="A link leads to a document, archive or recording, and neither it nor the text around it "
    "names the format. Always advice.",
)

_FILE = re.compile(r"[^?#]*\.(pdf|docx?|xlsx?|pptx?|zip|csv|mp[34])($|[?#])", re.IGNORECASE)


@measured(
    agent="ux-heuristics",
    needs=[DOM, GENERATED],
    rules=[NEW_WINDOW, FILE],
    depth=Depth.FULL,
    viewports="widest",
)
def link_cues(view: View) -> Iterator[Observation]:
    """Links that open a tab or a file without warning."""
    with_content = {generated.element for generated in view[GENERATED]}
    for link in view[DOM].elements:
        if not (is_link(link) and is_exposed(link)):
            continue
        inner = (link, *link.descendants())
        has_icon = any(
            element in with_content or element.tag in ("svg", "img") for element in inner
        )
        beside = link.parent.own_text if link.parent else ""
        words = " ".join([link.name, link.attributes.get("title", ""), beside])
        if has_icon or "aria-describedby" in link.attributes:
            continue
        file = _FILE.match(link.attributes.get("href", ""))
        if file and not phrases("file_format", link).search(words):
            yield Observation(
                rule=FILE,
                element=link,
                verdict="advice",
                detail=f"It leads to a .{file[1]} file, and does not say so.",
                fix=f'Add the format and size to {link.label}, such as "({file[1].upper()}, 2 '
                'MB)".',
            )
        elif link.attributes.get("target") == "_blank" and not phrases(
            "warns_of_new_tab", link
        ).search(words):
            yield Observation(
                rule=NEW_WINDOW,
                element=link,
                verdict="advice",
                detail="It opens a new tab, and does not say so.",
                fix=f'Remove target from {link.label}, or add "(opens in a new tab)" to it.',
            )
