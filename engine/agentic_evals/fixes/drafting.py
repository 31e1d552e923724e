"""Turning a change to a declaration or a tag into splices of the files that hold it."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from agentic_evals.fixes.tag_edits import Edit
from agentic_evals.model.findings import Place
from agentic_evals.model.patches import Splice, Value
from agentic_evals.model.text import shorten
from agentic_evals.model.traces import Declaration, Trace
from agentic_evals.project.syntax.tags import Tag
from agentic_evals.sources import styles
from agentic_evals.sources.edit_points import for_attribute, uses_of
from agentic_evals.sources.finder import Finder, Found
from agentic_evals.sources.spots import Spot

Rewrite = Callable[[Spot], str]

_LONGEST_VALUE = 120
_MINIFIED = re.compile(r"[.-]min(?=\.css$)")


class CannotFix(Exception):
    """Its text says why there is no patch."""


class NeedsWords(CannotFix):
    """Its text asks for the words that are all that a patch lacks."""


@dataclass(frozen=True)
class Case:
    """A place in one view, with the means to find its source."""

    place: Place
    trace: Trace
    finder: Finder


def splice_of(file: str, start: int, old: str, new: str) -> Splice:
    """Only of what differs, so that two patches can change one line."""
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    return Splice(file=file, start=start + head, old=old, new=new)


class Draft:
    """One finding's patch, as it is being written."""

    def __init__(self, words: str | None = None) -> None:
        self.words = words
        """For the place whose turn it is, if anyone has given some."""
        self.needs_build = False
        """The pages are built from what it changes, and nothing here builds them."""
        self.notes: dict[str, None] = {}
        self._changes: dict[tuple[str, int, str], tuple[Splice, Value | None]] = {}

    @property
    def splices(self) -> tuple[Splice, ...]:
        return tuple(splice for _, (splice, _) in sorted(self._changes.items()))

    @property
    def values(self) -> tuple[Value, ...]:
        return tuple(value for _, (_, value) in sorted(self._changes.items()) if value)

    def declaration(
        self, case: Case, declaration: Declaration, rewrite: Rewrite, measures: Sequence[str] = ()
    ) -> None:
        """`measures` are what it measures before and after. To rewrite it as nothing removes it."""
        found = case.finder.declaration(declaration, case.trace)
        spot = self._chosen(case, found, str(declaration))
        self._change(spot, rewrite, measures)
        name, written = spot.text.name, found.written
        if written and written != spot:
            # To change a variable would change more than the browser has seen.
            if written.content[0] not in "$@" and styles.written_as(written, declaration):
                self._change(written, rewrite, is_twin=True)
            else:
                self._warn_of_build(name, written.text.name)
        elif (plain := _MINIFIED.sub("", name)) != name:
            text = case.finder.texts.get(plain)
            if text and (twin := styles.twin_in(text, declaration)):
                self._change(twin, rewrite, is_twin=True)
            self._warn_of_build(name, "what it is built from")

    def tag(self, case: Case, rewrite: Rewrite) -> None:
        self._change(Spot.of(self.tag_of(case), "markup"), rewrite)

    def tag_of(self, case: Case, trace: Trace | None = None) -> Tag:
        """The outermost tag whose attributes reach an element."""
        trace = trace or case.trace
        chain = case.finder.chain(trace)
        return self._sure(case, uses_of(chain)[-1] if chain else self._element(case, trace))

    def attribute_of(self, case: Case, name: str) -> tuple[Tag, str]:
        """The tag on which to set one of an element's attributes, and its name there."""
        if not (chain := case.finder.chain(case.trace)):
            return self.tag_of(case), name
        spot, name = for_attribute(chain, case.trace, name)
        return self._sure(case, spot), name

    def edit(self, edits: Iterable[Edit], before: str, after: str) -> None:
        """They are one change to a reader, which is placed at the first."""
        for number, (text, start, end, new) in enumerate(edits):
            where = Spot(text, start, end, "markup").source().where
            value = Value(
                where=where,
                before=shorten(before, _LONGEST_VALUE),
                after=shorten(after, _LONGEST_VALUE),
            )
            splice = Splice(file=text.name, start=start, old=text.content[start:end], new=new)
            self._changes.setdefault((text.name, start, new), (splice, None if number else value))

    def _element(self, case: Case, trace: Trace) -> Spot:
        return self._chosen(
            case, case.finder.element(trace), f"The <{trace.tag}> at {case.place.where}"
        )

    def _sure(self, case: Case, spot: Spot) -> Tag:
        """The browser would see a wrong guess fail, but not words that land on the wrong twin."""
        if not spot.tag or (spot.is_guess and spot.how == "component"):
            raise CannotFix(f"Several tags in {spot.text.name} may make {case.place.where}.")
        return spot.tag

    def _warn_of_build(self, file: str, origin: str) -> None:
        self.notes[f"A build would undo this in {file}: change {origin} too."] = None

    def _chosen(self, case: Case, found: Found, what: str) -> Spot:
        if found.served and not case.finder.texts.is_built(found.served.text.name):
            return found.served
        if not found.written:
            raise CannotFix(f"{what} was not found in the project's own files.")
        self.needs_build |= bool(found.served)
        return found.written

    def _change(
        self, spot: Spot, rewrite: Rewrite, measures: Sequence[str] = (), is_twin: bool = False
    ) -> None:
        if (new := rewrite(spot)) == spot.content:
            raise CannotFix(f"The faulty value is not written literally at {spot.source().where}.")
        start, end = (spot.start, spot.end) if new else _with_surroundings(spot)
        splice = splice_of(spot.text.name, start, spot.text.content[start:end], new)
        before, after = _telling(spot.content, new or "removed")
        if measures:
            before, after = f"{before} ({measures[0]})", f"{after} ({measures[1]})"
        value = Value(where=spot.source().where, before=before, after=after)
        self._changes.setdefault(
            (spot.text.name, spot.start, ""), (splice, None if is_twin else value)
        )


def _telling(old: str, new: str) -> tuple[str, str]:
    """Of a long tag, the part where they differ."""
    same = _shared(old, new)
    start = old.rfind(" ", 0, max(0, same - 20)) + 1 if len(old) > _LONGEST_VALUE / 2 else 0
    before, after = (
        shorten((("…") if start else "") + each[start:], _LONGEST_VALUE) for each in (old, new)
    )
    return before, after


def _with_surroundings(spot: Spot) -> tuple[int, int]:
    """A declaration with its semicolon and the space before it."""
    content = spot.text.content
    ending = re.compile(r"[ \t]*;").match(content, spot.end)
    return len(content[: spot.start].rstrip()), ending.end() if ending else spot.end


def _shared(one: str, other: str) -> int:
    """The length of the start that they have in common."""
    differing = (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))
