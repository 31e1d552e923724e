"""Regular expressions that a text must match, each under a time limit."""

import math
import re
import time
from collections.abc import Sequence

import regex

from agentic_evals.model.assessments import MAX_CHECKS, Check, Checked
from agentic_evals.model.errors import BadInput

_SECONDS_EACH = 1
_SECONDS_IN_ALL = 5
_MAX_REPEATS = 100_000
_FLAGS = {"i": regex.IGNORECASE, "m": regex.MULTILINE, "s": regex.DOTALL, "u": 0, "g": 0}


def compiled(checks: Sequence[Check]) -> list[regex.Pattern[str]]:
    if len(checks) > MAX_CHECKS:
        raise BadInput(f"That is {len(checks)} checks.", f"Keep to {MAX_CHECKS}.")
    return list(map(_compiled, checks))


def run_checks(checks: Sequence[Check], text: str) -> tuple[Checked, ...]:
    """One that is no pattern, or runs out of time, fails, since nothing showed that it passes."""
    results, deadline = [], time.monotonic() + _SECONDS_IN_ALL
    for check in checks:
        name, seconds = check.name or check.pattern, min(_SECONDS_EACH, deadline - time.monotonic())
        try:
            found = _compiled(check).search(text, timeout=max(0.02, seconds), concurrent=True)
            results.append(Checked(name=name, passes=bool(found)))
        except BadInput as fault:
            results.append(Checked(name=name, passes=False, note=str(fault)))
        except (TimeoutError, MemoryError):
            results.append(
                Checked(name=name, passes=False, note="It ran out of time. Simplify it.")
            )
    return tuple(results)


def _compiled(check: Check) -> regex.Pattern[str]:
    name = check.name or check.pattern
    if unknown := set(check.flags) - _FLAGS.keys():
        raise BadInput(f'The check {name} has the flag "{min(unknown)}".', "Use i, m or s.")
    # A counted repeat is written out when it is compiled, which no time limit covers.
    counts = [int(each) for each in re.findall(r"\{(\d+)", check.pattern)]
    is_nested = re.search(r"\{\d+[^{}]*\}.*\)\{\d", check.pattern, re.DOTALL)
    if (math.prod(max(1, n) for n in counts) if is_nested else sum(counts)) > _MAX_REPEATS:
        raise BadInput(f"The check {name} repeats too often.", "Lower the numbers in its braces.")
    try:
        return regex.compile(check.pattern, sum(_FLAGS[each] for each in set(check.flags)))
    except (regex.error, RecursionError, OverflowError, ValueError) as error:
        raise BadInput(
            f"The check {name} is no regular expression: {error}.", "Correct it."
        ) from None
