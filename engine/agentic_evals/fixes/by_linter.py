"""The linters' own fixes, cut down to the lines of one finding where that is safe."""

from collections.abc import Callable, Collection, Iterator
from difflib import SequenceMatcher

from agentic_evals.evals.code_quality import eslint, stylelint
from agentic_evals.evals.files import Files
from agentic_evals.fixes.drafting import splice_of
from agentic_evals.fixes.project_copy import Tree
from agentic_evals.model.findings import Finding, Place
from agentic_evals.model.patches import Splice
from agentic_evals.project.texts import Text

LINTERS: dict[str, Callable[[Files, Collection[str]], None]] = {
    "eslint": eslint.apply_fixes,
    "stylelint": stylelint.apply_fixes,
}


def linter_splices(
    name: str, findings: list[Finding], tree: Tree, reported: Collection[Place]
) -> dict[str, list[Splice]]:
    """By finding. The linter runs on the tree, which is then put back."""
    names = {place.file for other in findings for place in other.places if place.file}
    with tree.altering(names):
        LINTERS[name](Files(tree.project), names)
        fixed = {file: tree.texts.read(tree.project.folder / file) for file in names}
    splices: dict[str, list[Splice]] = {other.id: [] for other in findings}
    for file, new in sorted(fixed.items()):
        hunks = list(_hunks(old, new.content)) if new and (old := tree.texts.get(file)) else []
        lines = {place.line for place in reported if (place.eval, place.file) == (name, file)}
        # A fix that moves or joins lines is several hunks, and half of it would lose code.
        are_apart = all(len(span) == 1 and span[0] in lines for span, _ in hunks)
        for finding in findings:
            own = {place.line for place in finding.places if place.file == file}
            touched = [splice for span, splice in hunks if not own.isdisjoint(span)]
            splices[finding.id] += touched if are_apart or not own else [s for _, s in hunks]
    return splices


def _hunks(text: Text, new: str) -> Iterator[tuple[range, Splice]]:
    """Each with the lines, from 1, at which a linter may have reported what it fixes."""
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
