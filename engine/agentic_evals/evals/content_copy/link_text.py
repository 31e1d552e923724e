"""Links whose words do not say where they lead."""

import re
from collections.abc import Iterator

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.evals.reading import is_exposed, name_of
from agentic_evals.model.dom import HEADINGS, Element
from agentic_evals.model.findings import Observation, Rule

_WHY = "People who use a screen reader often list the links, without the text around them."

NO_PURPOSE = Rule(
    id="link-purpose",
    title="Links do not say where they lead",
    why=_WHY,
    severity="moderate",
    wcag=("2.4.4",),
    test="A link's whole name is an English phrase such as click here or read more, and no "
    "description, sentence, list item or table row adds to it. After a heading, it is advice.",
)
NEEDS_CONTEXT = Rule(
    id="link-purpose-alone",
    title="Links make sense only with the text around them",
    why=_WHY,
    severity="minor",
    wcag=("2.4.9",),
    level="AAA",
    test="A link has such a name, whatever surrounds it.",
)

_VAGUE = re.compile(
    r"(please )?((click|tap|go|see|press) )?(here|this|this link|this page|link)"
    r"|((read|learn|see|view|show|find out) )?more( info| information| details)?( here)?"
    r"|click|go|details|info|read on|continue reading",
    re.IGNORECASE,
)
_CONTEXTS = ("li", "tr", "dd", "dt", "figure", "p")


@measured(agent="content-copy", needs=[DOM], rules=[NO_PURPOSE, NEEDS_CONTEXT], depth=Depth.FULL)
def link_text(view: View) -> Iterator[Observation]:
    """Links that say only "click here" or "read more"."""
    has_heading = False
    for element in view[DOM].elements:
        has_heading |= element.tag in HEADINGS and element.visible
        native = "link" if element.tag == "a" and "href" in element.attributes else None
        if element.attributes.get("role", native) != "link":
            continue
        name = name_of(element)
        if not (_VAGUE.fullmatch(name.strip(" .…!:>»›→")) and is_exposed(element)):
            continue
        fix = f"Reword {element.label} to name its destination, in visually hidden text if need be."
        detail = f'Its whole name is "{name}"; it needs to say where it leads.'
        yield Observation(rule=NEEDS_CONTEXT, element=element, detail=detail, fix=fix)
        if not _has_context(element):
            yield Observation(
                rule=NO_PURPOSE,
                element=element,
                # WCAG's techniques allow that a heading before a link may explain it.
                verdict="advice" if has_heading else "violation",
                detail=detail,
                fix=fix,
            )


def _has_context(link: Element) -> bool:
    if link.attributes.keys() & {"title", "aria-describedby"}:
        return True
    block = next((e for e in link.ancestors() if e.style.get("display") != "inline"), link)
    around = [outer for outer in link.ancestors() if outer.tag in _CONTEXTS]
    return bool(block.own_text) or any(name_of(outer) != name_of(link) for outer in around)
