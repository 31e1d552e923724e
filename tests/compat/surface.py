"""The public surface as lines. Run it to pin what was added.

A line is taken away only by hand, for a break whose upgrade step is in the changelog.
"""

import inspect
import json
import re
from enum import EnumType
from pathlib import Path

from typer.main import get_command

import agentic_evals
from agentic_evals.mcp.server import TOOLS
from agentic_evals.model.report import Report
from agentic_evals.reports.json_report import json_report
from agentic_evals.store import documents
from agentic_evals_tui.wizard_command import app
from tests.compat.stored import FOLDER

PINNED = Path(__file__).with_name("surface.txt")


def choices_of(parameter):
    kind = parameter.type_descriptor.annotation
    return [each.value for each in kind] if isinstance(kind, EnumType) else []


def of_command(command, name):
    for each in command.params:
        is_option = each.param_type_name == "option"
        for flag in [*each.opts, *each.secondary_opts] if is_option else [each.name.upper()]:
            yield f"cli {name} {flag}" + " required" * each.required
            yield from (f"cli {name} {flag}={c}" for c in choices_of(each))
    for word, inner in getattr(command, "commands", {}).items():
        yield from of_command(inner, f"{name} {word}".strip())


def of_schema(schema, name, is_input):
    for option in schema.get("anyOf", ()):
        yield from of_schema(option, name, is_input)
    yield from (f"{name}={each}" for each in schema.get("enum", ()) if is_input)
    if "items" in schema:
        yield from of_schema(schema["items"], name, is_input)
    for field, inner in schema.get("properties", {}).items():
        is_required = is_input and field in schema.get("required", ())
        yield f"{name}.{field} {inner.get('type', 'any')}" + " required" * is_required
        yield from of_schema(inner, f"{name}.{field}", is_input)


def of_json(value, name):
    for each in value if isinstance(value, list) else ():
        yield from of_json(each, name)
    for field, inner in value.items() if isinstance(value, dict) else ():
        yield f"{name}.{field}"
        yield from of_json(inner, f"{name}.{field}")


def of_python():
    """Only what docs/plugins.md lists is public."""
    manual = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text(encoding="utf-8")
    for name in agentic_evals.__all__:
        yield f"python {name}"
        thing = getattr(agentic_evals, name)
        row = "".join(re.findall(rf"^\| `{name}` \|(.*)", manual, re.MULTILINE))
        parameters = inspect.signature(thing).parameters if row and name != "Depth" else {}
        for word in re.findall(r"`(\w+)", row):
            if word in parameters or hasattr(thing, word):
                yield f"python {name}.{word}"


def surface():
    lines = {*of_command(get_command(app), ""), *of_python()}
    for name, tool in TOOLS.items():
        listed = tool.listed(spends=False)
        lines |= {f"mcp {name}", *of_schema(listed.input_schema, f"mcp {name} in", True)}
        lines |= set(of_schema(listed.output_schema or {}, f"mcp {name} out", False))
    report = documents.read(next(FOLDER.glob("app/sessions/*/report.json")), Report)
    return lines | set(of_json(json.loads("".join(json_report(report, Path()))), "json report"))


def pinned():
    return set(PINNED.read_text(encoding="utf-8").splitlines())


if __name__ == "__main__":
    PINNED.write_text("".join(f"{each}\n" for each in sorted(pinned() | surface())), "utf-8")
