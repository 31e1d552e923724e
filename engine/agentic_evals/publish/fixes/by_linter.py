"""The linters' own fixes, each cut down to the lines of one finding."""

from collections.abc import Callable, Collection, Iterator
from difflib import SequenceMatcher

from agentic_evals.evals.code_quality import eslint, stylelint
from agentic_evals.evals.files import Files
from agentic_evals.model.findings import Finding
from agentic_evals.model.patches import Splice
from agentic_evals.project.texts import Text
from agentic_evals.publish.fixes.drafting import splice_of
from agentic_evals.publish.fixes.tree import Tree

LINTERS: dict[str, Callable[[Files, Collection[str]], None]] = {
    "eslint": eslint.mend,
    "stylelint": stylelint.mend,
}


def linter_splices(name: str, findings: list[Finding], tree: Tree) -> dict[str, list[Splice]]:
    """By finding. The linter runs on the tree, which is then put back."""
    names = {place.file for each in findings for place in each.places if place.file}
    with tree.altering(names):
        LINTERS[name](Files(tree.project), names)
        mended = {file: tree.texts.read(tree.project.folder / file) for file in names}
    hunks = {
        file: list(_hunks(old, new.content))
        for file, new in mended.items()
        if new and (old := tree.texts.get(file))
    }
    return {
        finding.id: list(
            dict.fromkeys(
                splice
                for place in finding.places
                for lines, splice in hunks.get(place.file or "", ())
                if place.line in lines
            )
        )
        for finding in findings
    }


def _hunks(text: Text, new: str) -> Iterator[tuple[range, Splice]]:
    """Each with the lines, from 1, at which a linter may have reported what it mends."""
    before, after = (each.split("\n") for each in (text.content, new))
    before, after = ([f"{line}\n" for line in each[:-1]] + each[-1:] for each in (before, after))
    for kind, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        is_paired = b - a == d - c
        parts = (
            [(a + n, a + n + 1, c + n, c + n + 1) for n in range(b - a)]
            if is_paired
            else [(a, b, c, d)]
        )
        for first, last, start, end in parts if kind != "equal" else ():
            old, written = "".join(before[first:last]), "".join(after[start:end])
            lines = range(first + 1, last + 1) if is_paired else range(first, last + 2)
            yield lines, splice_of(text.name, text.offset(first), old, written)
