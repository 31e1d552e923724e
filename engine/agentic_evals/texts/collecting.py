"""Asking each question, and saving the answers and the transcript after every one."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count as counting
from pathlib import Path
from typing import Literal

from agentic_evals.llm.client import Model
from agentic_evals.llm.failures import CapReached
from agentic_evals.llm.model_session import model_for
from agentic_evals.model.errors import BadInput, Problem, summarise
from agentic_evals.model.events import Tell
from agentic_evals.model.spending import ModelChoice, Spend
from agentic_evals.model.terms import Frozen
from agentic_evals.model.text import Line, Prose, one_line, printable
from agentic_evals.project import user_files
from agentic_evals.project.files import write_atomically
from agentic_evals.project.root import Project
from agentic_evals.reports.markdown_escaping import code, fenced
from agentic_evals.store.database import locked
from agentic_evals.store.home import lock_for
from agentic_evals.texts import asking
from agentic_evals.texts.answer_files.answers import read_answers, section
from agentic_evals.texts.answer_files.lines import Entry
from agentic_evals.texts.answer_files.questions import read_questions

_Ask = Callable[[str, asking.Transcript], Awaitable[str]]


@dataclass(frozen=True)
class Way:
    command: str | None = None
    server: str | None = None
    tool: str | None = None
    argument: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    model: ModelChoice | None = None
    seconds: float = 120

    def check(self) -> None:
        if bool(self.command) == bool(self.server):
            raise BadInput("Who is to be asked?", "Give either --server or --command.")
        if self.command and self.tool:
            raise BadInput("A command has no tools.", "Drop --tool, or give --server.")
        if self.server and not (self.tool or self.model):
            raise BadInput("How is the server to be asked?", "Give --tool NAME, or --model NAME.")

    @property
    def source(self) -> str:
        """Never the command or the URL, which may hold a secret."""
        if self.tool:
            return f"the tool {self.tool}"
        return (
            f"{self.model.name}, with the server's tools"
            if self.server and self.model
            else "a command"
        )


class Answered(Frozen):
    question_num: int
    question: Prose
    answer: Prose = ""
    outcome: Literal["answered", "kept", "failed"] = "failed"
    reason: Line = "It was not asked."
    calls: tuple[Line, ...] = ()


class Collection(Frozen):
    answers: tuple[Answered, ...]
    files: tuple[str, ...]
    """The answers, the transcript, and what was set aside."""
    spend: Spend | None = None


def answers_file(questions: Path) -> Path:
    return Path(f"{questions.stem}_OUTPUT.md")


async def collect(
    project: Project,
    questions: Path,
    output: Path,
    way: Way,
    afresh: bool,
    tell: Tell,
) -> Collection:
    """An answer that the file already has to the same question is kept, unless it starts afresh."""
    way.check()
    asked = [
        Answered(question_num=q.number or 0, question=q.text("question"))
        for q in read_questions(questions)
    ]
    with locked(_lock_on(output, questions), seconds=0):
        record = _Record(output, asked, afresh)
        async with model_for(way.model if way.server and not way.tool else None, project) as model:
            with suppress(CapReached):
                await _ask_all(record, way, model, tell)
            return record.collection(model.spent if model else None)


def _lock_on(output: Path, questions: Path) -> Path:
    if output.resolve() == questions.resolve() or output.is_dir():
        raise BadInput(f"The answers cannot be written to {output}.", "Name another --output.")
    return lock_for(str(output.resolve()))


async def _ask_all(record: "_Record", way: Way, model: Model | None, tell: Tell) -> None:
    waiting = [answer for answer in record.answers.values() if answer.outcome == "failed"]
    # After a failure the server may be stuck or gone, so it is started or connected to again.
    while waiting:
        async with _asker(way, model) as ask:
            while waiting:
                answered = waiting.pop(0)
                tell(f"Question {answered.question_num}: {one_line(answered.question)}")
                if not await _ask(ask, answered, way, record):
                    break


async def _ask(ask: _Ask, asked: Answered, way: Way, record: "_Record") -> bool:
    transcript = asking.Transcript()
    try:
        async with asyncio.timeout(way.seconds):
            answer = printable(await ask(asked.question, transcript)).strip()
        if not answer:
            raise Problem("The answer was empty.")
    except BadInput:
        raise
    except Exception as error:
        late = f"It did not answer within {way.seconds:g} s. Raise --timeout."
        reason = late if isinstance(error, TimeoutError) else one_line(summarise(error))
        record.add(asked.model_copy(update={"reason": reason}), transcript)
        if isinstance(error, CapReached):
            raise
        return False
    fields = {"answer": answer, "outcome": "answered", "reason": way.source}
    record.add(asked.model_copy(update=fields), transcript)
    return True


@asynccontextmanager
async def _asker(way: Way, model: Model | None) -> AsyncIterator[_Ask]:
    if way.command:
        yield partial(asking.by_command, way.command, way.seconds)
        return
    from agentic_evals.processes.mcp_client import connected

    async with connected(way.server or "", way.headers, max(30, way.seconds)) as toolbox:
        if model:
            yield partial(asking.by_model, toolbox, model)
        else:
            argument = asking.argument_for(toolbox, way.tool or "", way.argument)
            yield partial(asking.by_tool, toolbox, way.tool or "", argument)


class _Record:
    """The two files. What they held that is not kept is set aside before they are first written."""

    def __init__(self, path: Path, asked: list[Answered], afresh: bool) -> None:
        self._path = path
        stem = re.sub(
            r"(?i)(_output)?$", lambda end: f"_FULL{end[0] or '_OUTPUT'}", path.stem, count=1
        )
        self._full = path.with_stem(stem)
        self._set_aside: list[Path] = []
        self._is_written = False
        entries, is_read = [], not path.exists()
        with suppress(BadInput):
            entries, is_read = [entry for entry in read_answers(path) if entry.text("answer")], True
        earlier = {
            answered.question_num: None if afresh else _answer_to(answered, asked, entries)
            for answered in asked
        }
        self.answers = {
            answered.question_num: _kept(answered, earlier[answered.question_num])
            for answered in asked
        }
        self._would_lose = not is_read or any(entry not in earlier.values() for entry in entries)
        self._transcript = "" if afresh else user_files.read_text(self._full, user_files.RECORDS)

    def add(self, answered: Answered, transcript: asking.Transcript) -> None:
        calls = {"calls": tuple(transcript.calls)}
        self.answers[answered.question_num] = answered.model_copy(update=calls)
        blocks = [f"## Question {answered.question_num}", f"**Question:** {answered.question}"]
        blocks += [
            f"{code(one_line(who))}\n\n{fenced(printable(said))}" for who, said in transcript.said
        ]
        blocks += ([f"**Failed:** {answered.reason}"]) if answered.outcome == "failed" else []
        self._transcript += "\n\n".join(blocks) + "\n\n"
        self._write()

    def collection(self, spend: Spend | None) -> Collection:
        if not self._is_written:
            self._write()
        files = tuple(map(str, (self._path, self._full, *self._set_aside)))
        return Collection(answers=tuple(self.answers.values()), files=files, spend=spend)

    def _write(self) -> None:
        if self._would_lose and not self._is_written:
            self._set_aside = [_copy(path) for path in (self._path, self._full) if path.is_file()]
        self._is_written = True
        sections = (
            section(
                a.question_num,
                a.question,
                a.answer,
                a.reason if a.answer else f"none. {a.reason}",
                a.calls,
            )
            for a in self.answers.values()
        )
        write_atomically(self._full, self._transcript.encode(errors="replace"))
        write_atomically(self._path, "\n".join(sections).encode(errors="replace"))


def _answer_to(question: Answered, asked: list[Answered], entries: list[Entry]) -> Entry | None:
    """By its very words. If two questions share those, by its number too."""
    words = question.question.split()
    alike = [entry for entry in entries if entry.text("question").split() == words]
    is_only_one = len(alike) == 1 == sum(answered.question.split() == words for answered in asked)
    return next(
        (entry for entry in alike if is_only_one or entry.number == question.question_num), None
    )


def _kept(question: Answered, entry: Entry | None) -> Answered:
    if not entry:
        return question
    kept = {"answer": entry.text("answer"), "outcome": "kept", "reason": "an earlier collection"}
    return question.model_copy(update=kept | {"calls": tuple(entry.fields.get("calls", ()))})


def _copy(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.{number}.bak") for number in counting(1))
    write_atomically(copy := next(name for name in names if not name.exists()), path.read_bytes())
    return copy
