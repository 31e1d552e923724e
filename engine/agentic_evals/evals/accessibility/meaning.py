"""What only a reader can decide of a name: whether it fits its picture or its field."""

from collections.abc import Iterator

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.evals.api import Depth, View, asking
from agentic_evals.model.fields import fields_of
from agentic_evals.model.observations import Question, Rule
from agentic_evals.model.reading import is_exposed, is_seen

WRONG_ALT = Rule(
    id="alt-mismatch",
    title="Alternative text does not describe its picture",
    why="People who cannot see the picture are told something else than the others are shown.",
    severity="serious",
    wcag=("1.1.1",),
    test="Judged, one picture at a time, from 48 px a side.",
)
WRONG_LABEL = Rule(
    id="label-mismatch",
    title="A label does not describe its field",
    why="People enter the wrong thing, or cannot tell what is wanted.",
    severity="serious",
    wcag=("2.4.6",),
    level="AA",
    test="Judged, one field at a time. Checkboxes and radio buttons are left out.",
)
_SMALLEST_PICTURE = 48


@asking(agent="accessibility", needs=[DOM], rules=[WRONG_ALT], depth=Depth.FULL)
def alt_meaning(view: View) -> Iterator[Question]:
    """Whether alternative text describes its picture."""
    for element in view[DOM].elements:
        is_picture = element.tag == "img" or element.attributes.get("role") == "img"
        text = element.attributes.get("alt") or element.attributes.get("aria-label", "")
        is_large = min(element.box.width, element.box.height) >= _SMALLEST_PICTURE
        if is_picture and text.strip() and is_large and is_seen(element) and is_exposed(element):
            yield Question(
                rule=WRONG_ALT,
                element=element,
                text="Does this picture's alternative text describe it, or say where its link "
                "leads? It is a fault if the text is of something else, or omits what the picture "
                "is there to tell. Brief text is fine, as is a name that the picture could bear.",
                needs_picture=True,
            )


@asking(agent="accessibility", needs=[DOM], rules=[WRONG_LABEL], depth=Depth.FULL)
def label_meaning(view: View) -> Iterator[Question]:
    """Whether a label describes its field."""
    for field in fields_of(view[DOM]):
        if field.name and not field.is_choice and is_seen(field.element):
            yield Question(
                rule=WRONG_LABEL,
                element=field.element,
                text="Does this field's label say what to enter? It is a fault if the label asks "
                "for something else than the field's type, name, options or place show, or means "
                "nothing to a visitor. A short, ordinary label is fine.",
            )
