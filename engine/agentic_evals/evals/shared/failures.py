"""The rules that a form's write and a page's data share: waiting and failure must be shown."""

from agentic_evals.model.observations import Rule

UNSHOWN_FAILURE = Rule(
    id="failure-not-shown",
    title="A request fails, and the page says nothing",
    why="People take a missing part for all there is, or believe that their work was saved.",
    severity="serious",
    effort="medium",
    test="A form's write, or a request whose data the page shows, is answered with a 500, and no "
    "words appear. If the request fails by itself, so that its data was never seen, it is advice.",
)
UNSHOWN_WAITING = Rule(
    id="waiting-not-shown",
    title="Nothing shows that the page is waiting",
    why="On a slow connection, people cannot tell whether anything is happening.",
    severity="moderate",
    test="While a form's write or the page's data has no answer, there is no spinner, skeleton, "
    "message or busy button. Always advice.",
)
