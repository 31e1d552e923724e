"""A late first impression, a layout that jumps, and scripts that freeze the page."""

import re
from collections.abc import Iterator

from agentic_evals.browser.probes.loading import LOADING, Loading, Task
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.observations import NearLimit, Note, Observation, Rule
from agentic_evals.model.stable import stable_url
from agentic_evals.model.urls import without_origin

SLOW_PAINT = Rule(
    id="largest-paint-late",
    title="The main content appears late",
    why="People take the page for broken, and leave.",
    severity="moderate",
    effort="medium",
    test="The largest contentful paint comes after 2.5 s, in two loads on this machine with no "
    "throttling, the second while nothing else is reviewed. A development build is exempt. "
    "Always advice.",
)
SHIFTS = Rule(
    id="layout-shift",
    title="The page jumps as it loads",
    why="People lose their line, or press what has just moved under their finger.",
    severity="moderate",
    test="The cumulative layout shift during loading is above 0.1, in two loads. Always advice.",
)
LONG_TASK = Rule(
    id="long-task",
    title="Scripts freeze the page as it loads",
    why="Clicks and keys do nothing until the script is done, and phones take longer still.",
    severity="moderate",
    effort="medium",
    test="One script runs for more than 0.5 s without a break, in two loads. A development build "
    "is exempt. Always advice.",
)

_GOOD_PAINT_SECONDS = 2.5
_GOOD_SHIFT = 0.1
_LONGEST_TASK_SECONDS = 0.5
_CLEAR_PASS = 0.6
"""Of a limit. Loads of one page differ by about as much as the rest."""
NO_TIMINGS = "This is a development build, so its timings are not reported."
DEVELOPMENT = re.compile(
    r"/@vite/|/@react-refresh|/node_modules/\.vite/|webpack-dev-server|hot-update|/@fs/"
    r"|react-refresh|\.development\.js|/_next/static/development/|hmr-client|/livereload"
)


def is_development_build(loading: Loading) -> bool:
    return any(DEVELOPMENT.search(file.url) for file in loading.files)


@measured(
    agent="performance-perception",
    needs=[LOADING],
    rules=[SLOW_PAINT, SHIFTS, LONG_TASK],
    depth=Depth.FULL,
    viewports="ends",
    _in_states=False,
)
def vitals(view: View) -> Iterator[Observation | NearLimit | Note]:
    """Largest paint, layout shift and long tasks, each with what is to blame."""
    loading = view[LOADING]
    paint, shift = loading.largest_paint, loading.shift
    longest_task = max((task.seconds for task in loading.tasks), default=0)
    shares = {
        SLOW_PAINT: (paint.seconds if paint else 0) / _GOOD_PAINT_SECONDS,
        SHIFTS: shift.score / _GOOD_SHIFT,
        LONG_TASK: longest_task / _LONGEST_TASK_SECONDS,
    }
    yield from (NearLimit(rule.id) for rule, share in shares.items() if _CLEAR_PASS < share <= 1)
    caveat, tasks = " This was measured in a lab.", loading.tasks
    if is_development_build(loading):
        caveat = " This is a development build, so measure a production build before acting."
        paint, tasks = None, ()
        yield Note(NO_TIMINGS)
        yield from (NearLimit(SLOW_PAINT.id), NearLimit(LONG_TASK.id))
    if paint and paint.seconds > _GOOD_PAINT_SECONDS:
        yield Observation(
            rule=SLOW_PAINT,
            element=paint.element,
            subject="the largest paint",
            verdict="advice",
            detail=f"It is painted after {paint.seconds:.1f} s; good is {_GOOD_PAINT_SECONDS} "
            f"s.{caveat}",
            fix=f"Send {paint.element.label if paint.element else 'the main content'} in the HTML, "
            "and load what it needs first.",
        )
    if round(shift.score, 2) > _GOOD_SHIFT:
        yield Observation(
            rule=SHIFTS,
            element=shift.element,
            subject="the layout shift",
            verdict="advice",
            steps="Load the page with an empty cache, and watch it.",
            detail=f"The layout shift is {shift.score:.2f}; good is {_GOOD_SHIFT}.{caveat}",
            fix="Keep room for what arrives late above "
            f"{shift.element.label if shift.element else 'the content'}, which moves most.",
        )
    longest: dict[str, Task] = {}
    for task in sorted(tasks, key=lambda task: -task.seconds):
        if task.source and task.seconds > _LONGEST_TASK_SECONDS:
            longest.setdefault(task.source, task)
    for source, task in sorted(longest.items()):
        script = ((f"{task.name}() in ") if task.name else "") + without_origin(source, view.url)
        yield Observation(
            rule=LONG_TASK,
            subject=stable_url(source, view.url),
            verdict="advice",
            detail=f"{script} runs for {task.seconds:.1f} s without a break; good is 0.05 "
            f"s.{caveat}",
            fix=f"Split the work of {script} into parts, put it off, or move it to a worker.",
        )
