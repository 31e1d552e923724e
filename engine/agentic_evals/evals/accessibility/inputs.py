"""Fields that take people elsewhere as soon as they change, or that refuse a paste."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from agentic_evals.browser.probes.inputs import INPUTS, MOVES_FOCUS, Change
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.evals.shared.messages import SILENT, is_message, silent
from agentic_evals.model.dom import Element
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.words import has_words_for, phrases

ON_INPUT = Rule(
    id="input-changes-context",
    title="Changing a field takes people elsewhere",
    why="People who go through the choices with the arrows, or correct a slip, lose their place.",
    severity="serious",
    wcag=("3.2.2",),
    test="Changing a list, a choice or a short field by key navigates, opens a window or moves "
    "the focus. Text around it that says so exempts it. It is unsure if that text may be such a "
    "warning, or if only the query changes.",
)
NO_PASTE = Rule(
    id="paste-blocked",
    title="Fields refuse a paste",
    why="People who rely on a password manager must remember and retype what it holds.",
    severity="serious",
    wcag=("3.3.8",),
    level="AA",
    test="A script cancels the paste and places no text. It is a violation for a password or a "
    "code, and otherwise advice.",
)

_LONGEST_PLAIN_LABEL = 25
_STEPS = "Tab to it, and change it with the keyboard."


@measured(
    agent="accessibility",
    needs=[INPUTS],
    rules=[ON_INPUT, NO_PASTE, SILENT],
    depth=Depth.FULL,
    viewports="widest",
)
def inputs(view: View) -> Iterator[Observation]:
    """Fields that change the context or refuse a paste, by using them."""
    evidence = view[INPUTS]
    for change in evidence.changes:
        if change.jump and not phrases("warns_of_change", change.field).search(change.text_around):
            yield _jumps(change, view.url)
        elif not change.jump and (message := next(filter(is_message, change.unannounced), None)):
            yield silent(message, _STEPS, change.field)
    yield from map(_refuses_paste, evidence.refusing_paste)


def _jumps(change: Change, page_url: str) -> Observation:
    label = change.field.label
    # A page that loads itself again with another order or filter may keep people's place.
    is_choice = change.field.tag == "select" or change.field.attributes.get("type") == "checkbox"
    reloads = is_choice and change.jump == f"goes to {urlsplit(page_url).path}"
    is_unread = not has_words_for("warns_of_change", change.field)
    may_warn = phrases("may_warn_of_change", change.field).search(change.text_around) or (
        is_unread and len(change.text_around) > _LONGEST_PLAIN_LABEL
    )
    return Observation(
        rule=ON_INPUT,
        element=change.field,
        verdict="unsure" if reloads or may_warn else "violation",
        steps=_STEPS,
        detail=f"As it changes it {change.jump}; it must wait to be asked, or warn first.",
        fix=f"Leave the focus in {label}, or say before it that the focus will move."
        if change.jump == MOVES_FOCUS
        else f"Add a button beside {label} that applies the choice.",
    )


def _refuses_paste(field: Element) -> Observation:
    is_secret = phrases("secret_field", field).search(" ".join(field.attributes.values()))
    return Observation(
        rule=NO_PASTE,
        element=field,
        verdict="violation" if is_secret else "advice",
        steps="Paste some text into it.",
        detail="The paste is cancelled, and the field stays empty.",
        fix=f"Remove the paste handler of {field.label}.",
    )
