"""Shortcuts of a single character that cannot be turned off."""

from collections.abc import Iterator

from agentic_evals.browser.probes.shortcuts import SHORTCUTS
from agentic_evals.evals.api import Depth, View, measured
from agentic_evals.model.observations import Observation, Rule
from agentic_evals.model.text import some_of

SINGLE_KEY = Rule(
    id="single-key-shortcut",
    title="Single keys act as shortcuts",
    why="People who dictate, or who hit keys by accident, set them off without meaning to.",
    severity="moderate",
    effort="medium",
    wcag=("2.1.4",),
    test="With no control in focus, a letter, digit or sign has an effect. A page with a setting "
    "for shortcuts is exempt, and with a link or a button that mentions them it is unsure. A "
    "setting on another page is not seen.",
)


@measured(
    agent="accessibility",
    needs=[SHORTCUTS],
    rules=[SINGLE_KEY],
    depth=Depth.FULL,
    viewports="widest",
)
def shortcuts(view: View) -> Iterator[Observation]:
    """Single-key shortcuts, by typing each character."""
    if found := view[SHORTCUTS].effects:
        effects = some_of(f'"{key}" {effect}' for key, effect in found.items())
        yield Observation(
            rule=SINGLE_KEY,
            subject="shortcuts",
            verdict="unsure" if view[SHORTCUTS].may_have_setting else "violation",
            steps=f"Click an empty part of the page, and type {next(iter(found))}",
            detail=f"{effects}, and nothing on the page turns that off.",
            fix="Require Ctrl or Alt with the key, or add a setting that turns shortcuts off.",
        )
