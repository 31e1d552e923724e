"""What judges read: the rubrics, the knowledge and the protocol, with a project's own on top."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from agentic_evals.model.errors import BadInput
from agentic_evals.model.rubrics import Rubric
from agentic_evals.model.terms import AGENTS
from agentic_evals.model.text import suggest
from agentic_evals.project import jsonc
from agentic_evals.project.rubric_files import read_rubric
from agentic_evals.project.shipped import documents, shipped

Source = Literal["builtin", "project", "runtime"]

_PROTOCOL = "deliberation-protocol"
_RUBRICS = (".md", ".markdown", ".json")
_TEXTS = (".md", ".markdown", ".txt")
_APPLIES_TO = re.compile(r"^[ *_>-]*applies to[*_]*:[*_]*(.*)$", re.IGNORECASE | re.MULTILINE)
_LONGEST_DOCUMENT = 60_000


@dataclass(frozen=True)
class Registered:
    rubric: Rubric
    source: Source
    path: Path


@dataclass(frozen=True)
class Document:
    name: str
    text: str
    source: Source


class NoSuchRubric(BadInput):
    def __init__(self, rubric_id: str, remedy: str) -> None:
        super().__init__(f"There is no rubric {rubric_id}.", remedy)
        self.rubric_id = rubric_id


class Library:
    def __init__(self, project_folder: Path, at_runtime: Mapping[str, Rubric] = {}) -> None:
        self._at_runtime = at_runtime
        self._own = project_folder / ".evals"

    @staticmethod
    def id_of(written: str) -> str:
        """A rubric may be named by its file."""
        return re.sub(r"^.*?rubrics/|\.(md|markdown|json)$", "", written.replace("\\", "/"))

    @property
    def rubric_ids(self) -> list[str]:
        return list(self._files("rubrics", *_RUBRICS))

    @cached_property
    def rubrics(self) -> dict[str, Registered]:
        files = self._files("rubrics", *_RUBRICS)
        return {
            name: Registered(read_rubric(path), source, path)
            for name, (path, source) in files.items()
        } | {
            name: Registered(rubric, "runtime", Path(name))
            for name, rubric in self._at_runtime.items()
        }

    def registered(self, rubric_id: str) -> Registered:
        if rubric_id not in self.rubrics:
            raise NoSuchRubric(rubric_id, suggest(rubric_id, self.rubrics))
        return self.rubrics[rubric_id]

    @cached_property
    def for_texts(self) -> list[str]:
        """The built-in rubrics that are not for pages."""
        return [name for name in documents(shipped("rubrics"), *_RUBRICS) if name not in AGENTS]

    @cached_property
    def protocol(self) -> str:
        own = self._own / f"{_PROTOCOL}.md"
        return _text(own if own.exists() else shipped("knowledge") / own.name)

    @cached_property
    def knowledge(self) -> dict[str, Document]:
        files = self._files("knowledge", *_TEXTS)
        path, source = files.pop(_PROTOCOL)
        if source == "project":
            raise BadInput(f"{path} is in the wrong folder.", f"Move it to {self._own}.")
        return {name: Document(name, _text(path), source) for name, (path, source) in files.items()}

    def knowledge_for(self, rubric_id: str) -> list[Document]:
        """What a rubric names, and then whatever the project has added for it."""
        entry = self.rubrics[rubric_id]
        named = [self._named(name, entry.path) for name in entry.rubric.knowledge]
        added = [document for document in self._added if rubric_id in self._audience(document)]
        return list(dict.fromkeys([*named, *added]))

    def check(self) -> None:
        """Read everything, so that a mistake is reported before a run and not during it."""
        for rubric_id in self.rubrics:
            self.knowledge_for(rubric_id)
        _ = self.protocol

    def own_files(self) -> list[str]:
        """The names of what the project has changed or added."""
        rubrics = [
            f"rubrics/{n}"
            for n, registered in self.rubrics.items()
            if registered.source == "project"
        ]
        knowledge = [
            name for name, document in self.knowledge.items() if document.source == "project"
        ]
        protocol = [_PROTOCOL] if (self._own / f"{_PROTOCOL}.md").exists() else []
        return [*rubrics, *knowledge, *protocol]

    @cached_property
    def _added(self) -> list[Document]:
        built_in = documents(shipped("knowledge"), *_TEXTS)
        return [document for name, document in self.knowledge.items() if name not in built_in]

    def _files(self, folder: str, *suffixes: str) -> dict[str, tuple[Path, Source]]:
        roots: dict[Source, Path] = {"builtin": shipped(folder), "project": self._own / folder}
        return {
            name: (path, source)
            for source, root in roots.items()
            for name, path in documents(root, *suffixes).items()
        }

    def _named(self, written: str, rubric_file: Path) -> Document:
        name = re.sub(
            r"^.*?knowledge/|\.(md|markdown|txt)$", "", written.lower().replace("\\", "/")
        )
        short = [document for key, document in self.knowledge.items() if key.endswith(f"/{name}")]
        if name not in self.knowledge and len(short) != 1:
            raise BadInput(
                f'{rubric_file} draws on "{written}", and there is no such knowledge.',
                suggest(name, self.knowledge),
            )
        return self.knowledge.get(name) or short[0]

    def _audience(self, document: Document) -> list[str]:
        """Every rubric but ours for texts, unless a line near the document's top names some."""
        line = _APPLIES_TO.search(document.text[:600])
        names = re.findall(r"[\w-]+", line[1].lower()) if line else []
        for name in names:
            if name not in self.rubrics and name != "and":
                raise BadInput(
                    f'.evals/knowledge/{document.name} applies to "{name}", which is not a rubric.',
                    suggest(name, self.rubrics),
                )
        return names or [rubric for rubric in self.rubrics if rubric not in self.for_texts]


def _text(path: Path) -> str:
    text = jsonc.read_prose(path)
    if not text:
        raise BadInput(f"{path} is empty.", "Write something in it, or delete it.")
    if len(text) > _LONGEST_DOCUMENT:
        raise BadInput(
            f"{path} has {len(text):,} characters, and would be paid for in every call.",
            f"Cut it to {_LONGEST_DOCUMENT:,}.",
        )
    return text
