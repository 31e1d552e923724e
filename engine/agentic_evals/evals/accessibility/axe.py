"""axe-core's results, each with a fix that names its element."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, cast

from agentic_evals.browser.probes.axe import AXE, level_of
from agentic_evals.browser.scripts import script
from agentic_evals.evals.api import View, measured
from agentic_evals.evals.shared.contrast import faint_text
from agentic_evals.evals.shared.link_contrast import FROM_STYLES
from agentic_evals.evals.shared.pixel_contrast import FROM_PIXELS
from agentic_evals.model.evidence import AxeResult
from agentic_evals.model.observations import Note, Observation, Rule
from agentic_evals.model.semantics import is_control
from agentic_evals.model.sharing import shared
from agentic_evals.model.terms import Level, Severity, Verdict
from agentic_evals.model.text import some_of
from agentic_evals.model.visibility import is_seen

_CRITERION_TAG = re.compile(r"wcag(\d)(\d)(\d+)")
# axe's stricter rules pass over whatever the basic rule fails, though that fails them too.
_ALSO_AT_AAA = {"color-contrast": ("1.4.6",), "meta-refresh": ("2.2.4", "3.2.5")}
_SHOWN_CHECKS = 2


@measured(
    agent="accessibility",
    needs=[AXE],
    cites_wcag=True,
    rechecks=[FROM_PIXELS, FROM_STYLES],
    _reads_names=False,
)
def axe(view: View) -> Iterator[Observation | Note]:
    """Names, roles, contrast and structure, by axe-core."""
    run = view[AXE]
    for result in run.results:
        yield observe(result, view.level)
    if run.crashed_rules:
        yield Note(f"axe-core failed on its rule {some_of(run.crashed_rules)}.", partial=True)
    if run.unread_frames:
        frames = some_of(frame.label for frame in run.unread_frames)
        yield Note(f"axe-core did not finish within {frames}.", partial=True)


@cache
def wording() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def axe_rules() -> frozenset[str]:
    source = script("axe-core/axe.min.js")
    return frozenset(re.findall(r'\{id:"([\w-]+)",impact:', source))


@cache
def _rule(name: str, summary: str, tags: tuple[str, ...], impact: str, level: Level) -> Rule:
    words = wording()["rules"].get(name, {})
    criteria = (_CRITERION_TAG.fullmatch(tag) for tag in tags)
    stricter = _ALSO_AT_AAA.get(name, ()) if level == "AAA" else ()
    return Rule(
        id=name,
        title=words.get("title", summary),
        why=wording()["why"].get(words.get("why"), f"{summary}."),
        severity=cast(Severity, impact),
        effort=words.get("effort", "small"),
        wcag=tuple(".".join(found.groups()) for found in criteria if found) + stricter,
        level=level_of(tags),
    )


def observe(result: AxeResult, level: Level) -> Observation:
    words = wording()["rules"].get(result.rule, {})
    related = some_of(other.label for check in result.checks for other in check.related)
    observation = Observation(
        rule=_rule(result.rule, result.help, result.tags, result.impact, level),
        element=result.element,
        verdict=_verdict(result),
        detail=words["detail"] if result.decided and "detail" in words else _messages(result),
        fix=words.get("fix", "Change {element}: {help}.").format(
            element=result.element.label, related=related or "the other one", help=result.help
        ),
    )
    if result.rule in FROM_PIXELS.rules:
        return _with_contrast(observation, result)
    if not result.decided:
        fix = f"Check this by hand, since axe could not. If it holds: {observation.fix}"
        return replace(observation, fix=fix)
    return observation


def _verdict(result: AxeResult) -> Verdict:
    # A dialog's focus guards are hidden and empty on purpose, and pass the focus on at once.
    element = result.element
    may_be_guard = not (element.children or element.text or is_seen(element) or is_control(element))
    if not result.decided or (result.rule == "aria-hidden-focus" and may_be_guard):
        return "unsure"
    return "advice" if "best-practice" in result.tags else "violation"


def _messages(result: AxeResult) -> str:
    messages = list(dict.fromkeys(check.message.rstrip(".") for check in result.checks))
    return shared(". ".join(messages[:_SHOWN_CHECKS] or [result.help]) + ".")


def _with_contrast(observation: Observation, result: AxeResult) -> Observation:
    data = result.checks[0].data if result.checks else {}
    required = float(str(data.get("expectedContrastRatio") or "4.5").partition(":")[0])
    if result.decided and data.get("fgColor") and data.get("bgColor"):
        background = data.get("shadowColor") or data["bgColor"]
        return faint_text(observation, data["fgColor"], background, required)
    return replace(
        observation,
        title="To check: text whose contrast could not be measured",
        fix=f"Check by eye that {result.element.label} reaches {required:g}:1 against all that "
        "lies behind it. If it does not, put a solid background behind the text.",
    )
