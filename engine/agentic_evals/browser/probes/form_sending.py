"""What each form did while we held its write back, and after we had answered with an error."""

from dataclasses import dataclass

from agentic_evals.browser.probe import Probe, from_explorer
from agentic_evals.model.dom import Element
from agentic_evals.model.evidence import Picture


@dataclass(frozen=True)
class Moment:
    picture: Picture
    said: tuple[Element, ...]
    """What had appeared or been reworded since the moment before, apart from the button."""
    is_heard: bool
    """A live region, a move of the focus or a browser's alert told of it."""
    has_changed: bool
    """Something could be seen to happen, be it only that the button was disabled."""


@dataclass(frozen=True)
class Sending:
    button: Element
    request: str
    """Nothing if the form was dealt with in the page alone."""
    steps: str
    after_press: Moment
    is_sent_twice: bool = False
    creates: bool = False
    """Its request or its button says that it stores something, so that a repeat does harm."""
    after_failure: Moment | None = None


FORM_SENDING: Probe[tuple[Sending, ...]] = from_explorer("how forms are sent")
