"""Forms that refuse what was entered without saying so, or without saying where and why."""

from collections.abc import Iterator
from dataclasses import replace

from agentic_evals.browser.probes.axe import AXE
from agentic_evals.browser.probes.dom import DOM
from agentic_evals.browser.probes.form_errors import FORM_ERRORS, Reply
from agentic_evals.evals.accessibility.axe import observe
from agentic_evals.evals.accessibility.field_messages import UNTIED, untied_messages
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.evals.shared.messages import SILENT, VANISHES, silent, vanishing
from agentic_evals.model.dom import Dom
from agentic_evals.model.fields import fields_of
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.text import shorten
from agentic_evals.model.words import phrases

COLOUR_ONLY = Rule(
    id="error-only-colour",
    title="Errors are shown only by colour",
    why="People who are colour-blind, or use a screen reader, cannot tell what went wrong.",
    severity="serious",
    wcag=("3.3.1", "1.4.1"),
    test="A form that a script checks is sent empty or with wrong values. Its fields change "
    "colour, and no words appear.",
)
VAGUE = Rule(
    id="error-vague",
    title="Errors do not say what is wrong",
    why="People must guess which field was refused, and why.",
    severity="moderate",
    wcag=("3.3.1", "3.3.3"),
    test="Sent empty or with wrong values, a form says only that there is an error, or "
    "that the input is invalid.",
)


_ITEMS = ("tab", "tablist", "tabpanel", "row", "option", "treeitem", "button")


@measured(
    agent="accessibility",
    needs=[FORM_ERRORS, DOM, AXE],
    rules=[COLOUR_ONLY, VAGUE, SILENT, VANISHES, UNTIED],
    depth=Depth.FULL,
    viewports="widest",
    _finds=["form"],
)
def form_errors(view: View) -> Iterator[Observation]:
    """How forms report errors, by sending them empty and with wrong values."""
    for reply in view[FORM_ERRORS]:
        yield from _faults(reply, view[DOM])
        for result in view[AXE].results:
            if result.decided and result.rule == "color-contrast":
                yield observe(result, view.level)


def _faults(reply: Reply, dom: Dom) -> Iterator[Observation]:
    said = [element for element in reply.said if any(map(str.isalpha, element.text))]
    # A button that adds a tab or a row has done its work, and has refused nothing.
    said = [element for element in said if element.role not in _ITEMS]
    if not said:
        for field in () if reply.said else reply.recoloured:
            yield Observation(
                rule=COLOUR_ONLY,
                element=field,
                detail="It changes colour, and no words say what is wrong.",
                fix=f"Say what is wrong beside {field.label}, and refer to it with "
                "aria-describedby.",
            )
        return
    first = said[0]
    if all(phrases("vague_error", element).fullmatch(element.text) for element in said):
        yield Observation(
            rule=VAGUE,
            element=first,
            detail=f'It says only "{shorten(first.text, 60)}"; it must name the field and the '
            "fault.",
            fix=f"In {first.label}, name each refused field and say how to put it right.",
        )
    if reply.lifetime:
        yield replace(vanishing(first, reply.lifetime, ""), verdict="violation")
    if not (reply.is_announced or reply.focus_moved):
        yield silent(first, "", first)
    if not reply.is_announced:
        new = {inner for element in said for inner in (element, *element.descendants())}
        yield from (
            observation
            for observation in untied_messages(fields_of(dom))
            if observation.element in new
        )
