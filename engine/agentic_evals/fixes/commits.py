"""Carrying patches over from the files as they were reviewed to the files as they are committed."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from agentic_evals.fixes.repository import Repository
from agentic_evals.model.patches import Patch, Proposal, Splice, spliced
from agentic_evals.project.texts import Text, Texts, encoded_as, encoding_of


class Uncommitted(Exception):
    """Its text says what a patch changes that no commit has."""


class Base:
    """What patches are published against: the last commit, or with no git the files themselves."""

    def __init__(self, texts: Texts, repository: Repository | None) -> None:
        self._texts = texts
        self._repository = repository
        self._files: dict[str, tuple[bytes, Text, dict[int, int]]] = {}

    def data(self, name: str) -> bytes:
        return self._file(name)[0]

    def check(self, patch: Patch) -> None:
        list(map(self._carried, patch.splices))
        for name in patch.formats:
            if not self.is_committed(name):
                raise Uncommitted(f"{name} has changes that are not committed.")

    def is_committed(self, name: str) -> bool:
        return _lines(self._file(name)[1]) == _lines(self._reviewed(name))

    def steps(self, proposal: Proposal) -> Iterator[tuple[Patch, dict[str, bytes]]]:
        """Each patch with the files as it leaves them. Formatting comes last."""
        made: list[Splice] = []
        patches = sorted(proposal.included, key=lambda other: bool(other.formats))
        last = {name: patch for patch in patches for name in patch.files}
        for patch in patches:
            new = [splice for splice in map(self._carried, patch.splices) if splice not in made]
            made += new
            contents = {name: self._with(name, made) for name in {splice.file for splice in new}}
            for name in (name for name in proposal.formatted if last.get(name) is patch):
                contents[name] = self._ended(name, proposal.formatted[name])
            yield patch, {n: encoded_as(self.data(n), each) for n, each in sorted(contents.items())}

    def _with(self, name: str, splices: Sequence[Splice]) -> str:
        return spliced(
            self._file(name)[1].content, (splice for splice in splices if splice.file == name)
        )

    def _carried(self, splice: Splice) -> Splice:
        _, base, lines = self._file(splice.file)
        reviewed = self._reviewed(splice.file)
        (first, column), (last, _) = map(reviewed.position, (splice.start, splice.end))
        if any(
            lines.get(first + n, -1) != lines.get(first, -9) + n for n in range(last - first + 1)
        ):
            raise Uncommitted(f"Line {first + 1} of {splice.file} is not committed.")
        old, new = (self._ended(splice.file, each) for each in (splice.old, splice.new))
        start = base.offset(lines[first], column)
        if base.content[start : start + len(old)] != old:
            raise Uncommitted(f"Line {first + 1} of {splice.file} is committed with other endings.")
        return Splice(file=splice.file, start=start, old=old, new=new)

    def _ended(self, name: str, content: str) -> str:
        """git may check a file out with other line endings than it stores."""
        base, reviewed = ("\r\n" in t.content for t in (self._file(name)[1], self._reviewed(name)))
        if base == reviewed:
            return content
        return content.replace("\r\n", "\n").replace("\n", "\r\n" if base else "\n")

    def _reviewed(self, name: str) -> Text:
        if not (text := self._texts.get(name)):
            raise Uncommitted(f"{name} cannot be read.")
        return text

    def _file(self, name: str) -> tuple[bytes, Text, dict[int, int]]:
        """With where each line that was reviewed is in it."""
        if name not in self._files:
            reviewed, repository = self._reviewed(name), self._repository
            path = self._texts.folder / name
            if (data := repository.committed(name) if repository else path.read_bytes()) is None:
                raise Uncommitted(f"{name} is not committed.")
            base = Text(name, data.decode(encoding_of(data)))
            self._files[name] = (data, base, _matching(_lines(reviewed), _lines(base)))
        return self._files[name]


def _lines(text: Text) -> list[str]:
    return text.content.replace("\r\n", "\n").split("\n")


def _matching(ours: list[str], theirs: list[str]) -> dict[int, int]:
    if ours == theirs:
        return {line: line for line in range(len(ours))}
    blocks = SequenceMatcher(None, ours, theirs).get_matching_blocks()
    return {a + n: b + n for a, b, size in blocks for n in range(size)}
