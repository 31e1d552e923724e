"""Contrast in a Tailwind project: another class, from the project's own palette."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from agentic_evals.fixes.drafting import CannotFix, Case, Draft
from agentic_evals.fixes.tag_edits import Edit, adding_classes
from agentic_evals.model.tailwind import Utility
from agentic_evals.project.syntax.class_names import class_lists
from agentic_evals.sources.edit_points import for_class
from agentic_evals.sources.palette import Need, needs_of, passing_classes
from agentic_evals.sources.spots import Spot

_STATES = ("hover:", "focus:", "focus-visible:", "active:")
_Key = tuple[str, int]


class ClassColours:
    def __init__(self, cases: Sequence[Case]) -> None:
        """Of all the findings, since one class may fail on several pages and in several themes."""
        needs: dict[_Key, list[Need]] = defaultdict(list)
        first: dict[_Key, tuple[Case, Spot, Utility]] = {}
        for case in cases:
            if (found := _class_of(case)) and (swatch := case.place.swatch):
                spot, utility = found
                first.setdefault(_key(spot), (case, spot, utility))
                needs[_key(spot)] += needs_of(utility, swatch, case.trace, case.finder.theme)
        self._new: dict[_Key, str | None] = {}
        self._following: dict[_Key, list[Spot]] = {}
        for key, (case, _, utility) in first.items():
            assert case.place.swatch
            colour = case.place.swatch.now[utility.kind == "bg"]
            self._new[key] = passing_classes(utility, colour, needs[key], case.finder.theme)
        for key, (case, spot, utility) in first.items():
            self._following[key] = self._in_step(case, spot, utility)

    @staticmethod
    def applies_to(case: Case) -> bool:
        return bool(_class_of(case))

    def fix(self, case: Case, draft: Draft) -> None:
        found = _class_of(case)
        assert found
        spot = found[0]
        if not (new := self._new[_key(spot)]):
            raise CannotFix(
                f"No colour of the palette passes in every theme at {spot.source().where}."
            )
        if spot.how == "class":
            for own in (spot, *self._following[_key(spot)]):
                written = self._new[_key(own)] or own.content
                draft.edit([Edit(own.text, own.start, own.end, written)], own.content, written)
        elif width := for_class([spot], "border", case.trace.lineage[0].classes, case.finder.texts):
            draft.edit(
                [Edit(width.text, width.end, width.end, f" {new}")], "border", f"border {new}"
            )
        elif spot.tag and (edit := adding_classes(spot.tag, new)):
            draft.edit([edit], "the usual border", new)
        else:
            raise CannotFix(f"The classes of {spot.source().where} are not written out.")

    def _in_step(self, case: Case, spot: Spot, utility: Utility) -> list[Spot]:
        """Its classes for hover and focus stay as many steps from it as they were."""
        new = Utility.read((self._new[_key(spot)] or "-").split()[0])
        hue, _, step = utility.value.rpartition("-")
        if not (spot.tag and new and step.isdigit() and new.value.startswith(f"{hue}-")):
            return []
        moved, following = int(new.value.rpartition("-")[2]) - int(step), []
        lists = (own for some in class_lists(spot.tag, case.finder.texts) for own in some)
        beside = (
            own
            for own in lists
            if own.text is spot.text and own.span.start <= spot.start < own.span.end
        )
        for name, span in (pair for own in beside for pair in own.each_name()):
            other = Utility.read(name)
            is_state = other and other.variants.removeprefix(utility.variants) in _STATES
            if (
                other
                and is_state
                and other.kind == utility.kind
                and other.value.startswith(f"{hue}-")
            ):
                own_step = other.value.rpartition("-")[2]
                value = (
                    f"{hue}-{min(900, max(100, int(own_step) + moved))}"
                    if own_step.isdigit()
                    else ""
                )
                if moved and case.finder.theme.colour(f"--color-{value}"):
                    following.append(Spot(spot.text, *span, "class"))
                    self._new[_key(following[-1])] = str(replace(other, value=value))
        return following


def _class_of(case: Case) -> tuple[Spot, Utility] | None:
    """A border that has only the colour of all borders gets a class of its own, on its tag."""
    blamed, finder, swatch = case.trace.blamed, case.finder, case.place.swatch
    if not (blamed and swatch and finder.theme.is_tailwind):
        return None
    if spot := finder.utility(blamed, case.trace):
        utility = Utility.read(spot.content)
        return (spot, utility) if utility else None
    usual = Utility.read(f"border-[{swatch.now[0]}]")
    chain = finder.chain(case.trace)
    return (
        (chain[0], usual) if usual and chain and swatch.of == "edge" and blamed.is_of_all else None
    )


def _key(spot: Spot) -> _Key:
    return spot.text.name, spot.start
