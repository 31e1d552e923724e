"""Whether a label fits its field, which only a reader can decide."""

from collections.abc import Iterator

from agentic_evals.browser.probes.dom import DOM
from agentic_evals.evals.api import Depth, View, asking
from agentic_evals.model.fields import fields_of
from agentic_evals.model.observations import Question, Rule
from agentic_evals.model.visibility import is_seen

WRONG_LABEL = Rule(
    id="label-mismatch",
    title="A label does not describe its field",
    why="People enter the wrong thing, or cannot tell what is wanted.",
    severity="serious",
    wcag=("2.4.6",),
    level="AA",
    test="Judged, one field at a time. Checkboxes and radio buttons are left out.",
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
