"""Whether alternative text fits its picture, which only a reader can decide."""

from collections.abc import Iterator

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.evals.api import Depth, View, asking
from agentic_evals.model.observations import Question, Rule
from agentic_evals.model.visibility import is_exposed, is_seen

WRONG_ALT = Rule(
    id="alt-mismatch",
    title="Alternative text does not describe its picture",
    why="People who cannot see the picture are told something else than the others are shown.",
    severity="serious",
    wcag=("1.1.1",),
    test="Judged, one picture at a time, from 48 px a side.",
)
_SMALLEST_PICTURE = 48


@asking(agent="accessibility", needs=[DOM], rules=[WRONG_ALT], depth=Depth.FULL)
def alt_meaning(view: View) -> Iterator[Question]:
    """Whether alternative text describes its picture."""
    for element in view[DOM].elements:
        is_picture = element.role in ("img", "image")
        is_large = min(element.box.width, element.box.height) >= _SMALLEST_PICTURE
        if is_picture and element.name and is_large and is_seen(element) and is_exposed(element):
            yield Question(
                rule=WRONG_ALT,
                element=element,
                text="Does this picture's alternative text describe it, or say where its link "
                "leads? It is a fault if the text is of something else, or omits what the picture "
                "is there to tell. Brief text is fine, as is a name that the picture could bear.",
                needs_picture=True,
            )
