"""The flows in .evals/flows, and the states that each leads to."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StrictBool, model_validator

from agentic_evals.model.code import Code
from agentic_evals.model.errors import BadInput
from agentic_evals.model.flows import TROUBLES, VERBS, FlowState, FlowStep
from agentic_evals.model.secrets import variables_in
from agentic_evals.model.terms import Viewports
from agentic_evals.model.text import Line, count, suggest
from agentic_evals.project.app_settings import Text
from agentic_evals.project.settings_file import ANY_CASE, Id, Settings, SettingsFile, slug

_LONGEST_WAIT = 60
_STUBBED = re.compile(r"([A-Za-z]+ +)?[/*][^\s?]*( +\w+)?")
_NOT_FLOWS = (".md", ".txt", ".bak", ".orig", ".swp", "~", ".schema.json")


def _as_text(value: Any) -> Any:
    return json.dumps(value) if type(value) in (int, dict, list) else value


def _is_answer(value: str) -> bool:
    try:
        answer = value if value in TROUBLES else json.loads(value)
    except ValueError:
        return False
    return answer in TROUBLES or isinstance(answer, dict | list) or answer in range(400, 600)


class Step(Settings):
    navigate: Text | None = None
    """A path or a URL."""
    click: Text | None = None
    """An element: its name, label or text, or a selector."""
    fill: Text | None = None
    select: Text | None = None
    hover: Text | None = None
    press: Text | None = None
    """A key, such as Enter."""
    wait: Text | float | None = None
    """An element, or seconds."""
    prefer: Annotated[Literal["dark", "light"], ANY_CASE] | None = None
    stub: Text | None = None
    """A path to answer with the value."""
    value: Annotated[str, BeforeValidator(_as_text)] | None = None
    name: Id | None = None
    """Review the state after this step, under this name."""
    optional: StrictBool = False
    """Go on if its element is not there."""

    @model_validator(mode="before")
    @classmethod
    def _types_text(cls, data: Any) -> Any:
        is_typed = isinstance(data, dict) and "stub" not in map(str.lower, data)
        if is_typed and isinstance(data.get("value"), dict | list):
            raise ValueError('The "value" of fill or select is a text')
        return data

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        verbs = [verb for verb in VERBS if getattr(self, verb) is not None]
        if len(verbs) != 1:
            raise ValueError(f"A step has exactly one of {', '.join(VERBS)}")
        if (verbs[0] in ("fill", "select", "stub")) != (self.value is not None):
            raise ValueError('fill, select and stub need a "value", and no other step takes one')
        if self.stub and not _STUBBED.fullmatch(self.stub):
            raise ValueError('A stub names a path, such as "/api/orders" or "POST /api/orders"')
        if self.stub and not _is_answer(self.value or ""):
            raise ValueError(
                f"A stub's value is a JSON object or list, an error's status such as 404, or one "
                f"of: {', '.join(TROUBLES)}"
            )
        seconds = self.wait if isinstance(self.wait, float) else 1
        if not 0 <= seconds <= _LONGEST_WAIT or str(self.wait).isdigit():
            raise ValueError(f"A wait is an element, or a number of seconds up to {_LONGEST_WAIT}")
        return self

    @property
    def taken(self) -> FlowStep:
        verb = next(verb for verb in VERBS if getattr(self, verb) is not None)
        value = self.value or ""
        return FlowStep(verb=verb, target=getattr(self, verb), value=value, optional=self.optional)


class Flow(Settings):
    description: Line = ""
    steps: Annotated[tuple[Step, ...], Field(min_length=1, max_length=200)]
    signed_out: StrictBool = False
    """Start without the login's cookies and storage."""
    viewports: Annotated[Viewports, ANY_CASE] = "all"
    """It is replayed at each of these, for each state that is reviewed."""
    repeat: StrictBool = False
    """Let every replay write to the server. Otherwise only the first does."""
    on_request: StrictBool = False
    """Run it only when it is named."""

    def states(self, name: str, digest: str | None = None) -> list[FlowState]:
        """After each step that has a name, and after the last."""
        steps = tuple(step.taken for step in self.steps)
        return [
            FlowState(
                flow=name,
                name=step.name or "end",
                steps=steps[:number],
                signed_out=self.signed_out,
                viewports=self.viewports,
                repeats=self.repeat,
                digest=digest,
            )
            for number, step in enumerate(self.steps, 1)
            if step.name or number == len(steps)
        ]

    @property
    def repeated_name(self) -> int | None:
        """The index of a step whose state is called as an earlier one is."""
        names = [step.name for step in self.steps[:-1]] + [self.steps[-1].name or "end"]
        return next((n for n, name in enumerate(names) if name and name in names[:n]), None)


@dataclass(frozen=True)
class FlowFile:
    name: str
    flow: Flow
    code: Code

    @property
    def states(self) -> list[FlowState]:
        return self.flow.states(self.name, self.code.digest)


def variables_of(state: FlowState) -> list[str]:
    texts = (text for step in state.steps for text in (str(step.target), step.value))
    return variables_in(*texts) if state.digest else []


def flow_paths(project_folder: Path) -> dict[str, Path]:
    paths: dict[str, Path] = {}
    for path in sorted((project_folder / ".evals" / "flows").rglob("*")):
        is_aside = path.name[0] in "._~" or path.name.lower().endswith(_NOT_FLOWS)
        if is_aside or not path.is_file():
            continue
        if (other := paths.setdefault(slug(path.stem), path)) != path:
            raise BadInput(f"{other} and {path} are flows of one name.", "Rename one of them.")
    return paths


def read_flow(project_folder: Path, name: str, receivers: list[str]) -> FlowFile:
    """`receivers` are the hosts that its secrets may be typed into, on which trust also rests."""
    paths, wanted = flow_paths(project_folder), slug(name.removesuffix(".json"))
    if not (path := paths.get(wanted)):
        remedy = suggest(wanted, paths) if paths else f"Write it in .evals/flows/{wanted}.json."
        raise BadInput(f"There is no flow {name}.", remedy)
    if path.suffix.lower() not in (".json", ".jsonc"):
        raise BadInput(f"{path} is no flow.", "Write it in JSON, or move it.")
    file = SettingsFile.at(path)
    flow = file.read(Flow)
    if (index := flow.repeated_name) is not None:
        raise BadInput(f"{file.where('steps', index)} repeats a state's name.", "Rename it.")
    shown = f"{path.relative_to(project_folder).as_posix()}, {count(len(flow.steps), 'step')}"
    if variables := variables_of(flow.states(wanted, "any")[-1]):
        shown += f", which reads {', '.join(variables)}"
    contents = [flow.model_dump_json(exclude_defaults=True), *(receivers if variables else ())]
    return FlowFile(wanted, flow, Code.of("flow", shown, *map(str.encode, contents)))


def flow_text(description: str, steps: Iterable[FlowStep], viewports: Viewports) -> str:
    """A flow's file, with a line for each step."""
    lines = ",\n    ".join(json.dumps(step.as_written, ensure_ascii=False) for step in steps)
    about = json.dumps(description, ensure_ascii=False)
    return (
        f'{{\n  "description": {about},\n  "viewports": "{viewports}",\n'
        f'  "steps": [\n    {lines}\n  ]\n}}\n'
    )
