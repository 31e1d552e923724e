"""Forms that can be sent twice, or that hide their waiting or their failure."""

from collections.abc import Iterator
from dataclasses import replace

from agentic_evals.browser.probes.form_sending import FORM_SENDING, Moment, Sending
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.evals.shared.failures import UNSHOWN_FAILURE, UNSHOWN_WAITING
from agentic_evals.evals.shared.messages import SILENT, is_message, silent
from agentic_evals.model.dom import Element
from agentic_evals.model.observations import Observation, Rule

TWICE = Rule(
    id="double-submit",
    title="A double click sends a form twice",
    why="People create two orders, two payments or two messages where they meant one.",
    severity="serious",
    test="While a form's POST has no answer, a second click sends it again, with no shared "
    "Idempotency-Key. It is advice for a sign-in, and if nothing says that it stores data.",
)


@measured(
    agent="ux-heuristics",
    needs=[FORM_SENDING],
    rules=[TWICE, UNSHOWN_WAITING, UNSHOWN_FAILURE, SILENT],
    depth=Depth.FULL,
    viewports="widest",
    _finds=["form"],
)
def form_sending(view: View) -> Iterator[Observation]:
    """Forms that are filled in and sent, while we hold the write back and then fail it."""
    for sending in view[FORM_SENDING]:
        for fault in _faults(sending):
            yield replace(
                fault,
                element=sending.button,
                picture=fault.picture or sending.after_press.picture,
                steps=f"{sending.steps} {fault.steps}",
            )


def _faults(sending: Sending) -> Iterator[Observation]:
    button, request, failure = sending.button.label, sending.request, sending.after_failure
    if sending.is_sent_twice:
        yield Observation(
            rule=TWICE,
            verdict="violation" if sending.creates else "advice",
            steps="Click it again before the server answers.",
            detail=f"Two clicks sent {request} twice.",
            fix=f"Ignore or disable {button} from the first click until the answer comes.",
        )
    if request and not sending.after_press.has_changed:
        yield Observation(
            rule=UNSHOWN_WAITING,
            verdict="advice",
            cause="a form",
            title="Nothing shows that a form is being sent",
            steps=f"Hold back the answer to {request}.",
            detail=f"While {request} has no answer, the form looks as it did before.",
            fix=f'Show {button} as busy, and say "Saving…" in an element with role="status".',
        )
    if failure and not (failure.is_heard or _worded(failure)):
        yield Observation(
            rule=UNSHOWN_FAILURE,
            cause="a form",
            title="A form fails to send, and says nothing",
            picture=failure.picture,
            steps=f"Answer {request} with a 500.",
            detail=f"{request} answered 500, and no words appeared.",
            fix='Check the answer, keep what was typed, and show an error with role="alert".',
        )
    elif failure and not failure.is_heard:
        unheard = silent(_worded(failure)[0], f"Answer {request} with a 500.", sending.button)
        yield replace(unheard, picture=failure.picture)
    elif not sending.after_press.is_heard:
        for message in list(filter(is_message, sending.after_press.said))[:1]:
            yield silent(message, "", sending.button)


def _worded(moment: Moment) -> list[Element]:
    return [element for element in moment.said if any(map(str.isalpha, element.text))]
