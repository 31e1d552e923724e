"""What a phone needs: a page that knows its width, and targets that a finger can hit."""

from collections.abc import Iterator

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.dom import Element
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.semantics import closest, is_control
from agentic_evals.model.visibility import is_seen

NO_VIEWPORT = Rule(
    id="viewport-not-declared",
    title="Phones show the page shrunk",
    why="A phone lays the page out 980 px wide and scales it down, so that nothing can be read.",
    severity="serious",
    test="No viewport <meta> sets width=device-width or an initial scale. Always advice.",
)
SMALL = Rule(
    id="target-size-enhanced",
    title="Targets are smaller than 44 px",
    why="People with a tremor, or on a moving bus, miss them or hit the one beside.",
    severity="minor",
    wcag=("2.5.5",),
    level="AAA",
    test="A link or button is under 44 px in either direction. Links in a sentence, fields, and "
    "links that a large enough one repeats are exempt. The 24 px of level AA is axe's target-size.",
)

_LEAST = 44


@measured(
    agent="responsive-design",
    needs=[DOM],
    rules=[NO_VIEWPORT, SMALL],
    depth=Depth.FULL,
    viewports="narrowest",
)
def touch(view: View) -> Iterator[Observation]:
    """A missing viewport declaration, and small targets."""
    elements = [element for element in view[DOM].elements if not element.in_frame]
    metas = (e.attributes for e in elements if e.attributes.get("name", "").lower() == "viewport")
    declared = " ".join(attributes.get("content", "") for attributes in metas)
    if "device-width" not in declared and "initial-scale" not in declared:
        yield Observation(
            rule=NO_VIEWPORT,
            verdict="advice",
            subject="the viewport",
            detail=f'Its viewport is "{declared}".' if declared else "It has no viewport <meta>.",
            fix='Put <meta name="viewport" content="width=device-width, initial-scale=1"> in '
            "<head>.",
        )
    targets = [element for element in elements if _is_target(element)]
    reachable = {element.attributes.get("href") for element in targets if _is_large(element)} - {
        None
    }
    for target in targets:
        if not _is_large(target) and target.attributes.get("href") not in reachable:
            yield Observation(
                rule=SMALL,
                element=target,
                detail=f"It is {target.box.width:.0f} by {target.box.height:.0f} px; it needs 44.",
                fix=f"Pad {target.label} to {_LEAST} px in both directions.",
            )


def _is_target(element: Element) -> bool:
    if not (is_control(element) and is_seen(element)) or "disabled" in element.attributes:
        return False
    block = next((e for e in element.ancestors() if e.style.get("display") != "inline"), element)
    is_in_sentence = element.style.get("display", "").startswith("inline") and block.own_text
    return not (is_in_sentence or closest(element, {"input", "select", "textarea"}))


def _is_large(element: Element) -> bool:
    boxes = (part.box for part in (element, *element.children))
    return any(min(box.width, box.height) >= _LEAST - 0.5 for box in boxes)
