"""An issue in the project's own format, from .evals/issue-template.md."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from agentic_evals.model.errors import BadInput, summarise
from agentic_evals.model.findings import Finding
from agentic_evals.model.plan import Plan
from agentic_evals.model.text import one_line, suggest
from agentic_evals.project import jsonc
from agentic_evals.reports.brief import Link, brief, verify_command
from agentic_evals.reports.markdown_escaping import code, prose

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?\n)?---[ \t]*(\n|\Z)", re.DOTALL)
_SETTING = re.compile(
    r"^(title|labels)[ \t]*:(.*(?:\n[ \t]*-[ \t].*)*)", re.MULTILINE | re.IGNORECASE
)
_MAX_PLACES = 100


class Filled(NamedTuple):
    title: str
    text: str
    labels: tuple[str, ...]


def filled(path: Path, finding: Finding, plan: Plan, link: Link) -> Filled | None:
    """Its front matter may have a title and labels, as that of GitHub's own templates does."""
    if not (source := jsonc.read_prose(path)).strip():
        return None
    front = _FRONT_MATTER.match(source)
    settings = {name.lower(): value for name, value in _SETTING.findall(front[0] if front else "")}
    start, plain = front.end() if front else 0, _plain_values(finding)
    # With as many lines as the file, so that a mistake is reported on the right one.
    text = "\n" * source.count("\n", 0, start) + source[start:]
    values = {name: prose(value) for name, value in plain.items()} | _markdown_values(
        finding, plan, link
    )
    labels = re.split(r",|\n\s*- ", _rendered(settings.get("labels", ""), plain, path))
    return Filled(
        one_line(_rendered(settings.get("title", "").strip().strip("\"'"), plain, path)),
        _rendered(text, values, path).strip() or brief(finding, plan, link=link),
        tuple(filter(None, (one_line(label).strip("[]\"' ") for label in labels))),
    )


def _plain_values(finding: Finding) -> dict[str, str]:
    names = ("id", "title", "description", "fix", "rule", "domain", "priority", "severity")
    names_too = ("effort", "verdict", "basis", "history", "reach")
    own = {name: str(getattr(finding, name)) for name in (*names, *names_too)}
    return own | {"wcag": ", ".join(finding.wcag)}


def _markdown_values(finding: Finding, plan: Plan, link: Link) -> dict[str, object]:
    places = [
        {name: code(getattr(place, name)) for name in ("url", "viewport", "selector", "snippet")}
        | {name: prose(getattr(place, name)) for name in ("detail", "fix", "steps")}
        | {"source": code(origin.where) if (origin := place.origin) else ""}
        for place in finding.places[:_MAX_PLACES]
    ]
    own = {name: getattr(finding, name) for name in ("id", "rule")}
    return own | {
        "places": places,
        "brief": brief(finding, plan, link=link),
        "verify": code(verify_command(finding, plan)),
    }


def _rendered(text: str, values: Mapping[str, object], path: Path) -> str:
    """The template comes with a project that may not be trusted, so it sees only these strings."""
    from jinja2 import StrictUndefined, TemplateSyntaxError, meta
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    jinja = ImmutableSandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True)
    jinja.globals.clear()
    try:
        for name in sorted(
            meta.find_undeclared_variables(jinja.parse(text)) - {*values, "finding"}
        ):
            raise BadInput(f'{path} has the unknown variable "{name}".', suggest(name, values))
        return jinja.from_string(text).render(values, finding=values)
    except BadInput:
        raise
    except TemplateSyntaxError as error:
        raise BadInput(
            f"{path}:{error.lineno}: {error.message}", "It is written in Jinja."
        ) from None
    except Exception as error:
        raise BadInput(f"{path} cannot be filled in. {summarise(error)}", "Correct it.") from None
