"""A patch for each finding: by rule or by its linter where that works, else by a model."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from agentic_evals.evals.code_quality.prettier import UNFORMATTED
from agentic_evals.fixes import layout, names, semantics
from agentic_evals.fixes.by_linter import LINTERS, linter_splices
from agentic_evals.fixes.by_model import Refused, model_splices
from agentic_evals.fixes.colours import Palette
from agentic_evals.fixes.drafting import CannotFix, Case, Draft, NeedsWords
from agentic_evals.fixes.project_copy import Tree
from agentic_evals.fixes.words import model_words
from agentic_evals.llm.client import Model
from agentic_evals.model.appearance import Appearance
from agentic_evals.model.errors import Problem
from agentic_evals.model.findings import Finding, Place
from agentic_evals.model.patches import Patch, Splice

NO_RULE = "It has no automatic fix. Name a model to propose a patch, or make the change by hand."
NO_WORDS = "It lacks only words, and we never make those up."

_BUILT = (
    'The pages are built from the files that it changes. Set "server" in .evals/config.json, and '
    "review its URL."
)


FIXERS = layout.FIXERS | names.FIXERS | semantics.FIXERS
_MAX_QUESTIONS = 12
"""To a model, for one finding."""


def has_rule(finding: Finding) -> bool:
    """Whether it may be fixed with no model, though perhaps only once words are given."""

    def has(place: Place) -> bool:
        is_linted = place.eval in LINTERS or place.rule == UNFORMATTED.id
        return bool(place.swatch) or place.rule in FIXERS or is_linted

    is_sure = finding.basis == "measured" and finding.verdict != "unsure"
    return is_sure and all(map(has, _leading(finding)))


def takes_words(finding: Finding) -> bool:
    return any(place.rule in names.FIXERS for place in finding.places)


def _leading(finding: Finding) -> list[Place]:
    """What joined a finding for its line is mended along with it."""
    measured = [place for place in finding.places if place.basis == "measured"]
    has_joined = finding.cause_ids and not finding.aliases
    return [place for place in measured if place.rule == finding.rule or not has_joined]


def unpatched(finding: Finding, reason: str) -> Patch:
    fields = {"finding_id": finding.id, "title": finding.title, "rule": finding.rule}
    return Patch(**fields, standing="unpatched", reason=reason)


@dataclass(frozen=True)
class Writer:
    tree: Tree
    cases: Mapping[str, list[Case]]
    """By finding."""
    model: Model | None
    evidence: Path
    in_files: Sequence[Place]
    """All that the linters report, whether it is chosen or not."""
    words: Mapping[str, str]
    """By the id of a finding or of a place."""
    appearances: Sequence[Appearance]

    async def patches(self, findings: Sequence[Finding]) -> list[Patch]:
        """Those that are ready to be checked are called verified until the check says otherwise."""
        ruled = [finding for finding in findings if has_rule(finding)]
        cases = [case for finding in ruled for case in self.cases[finding.id]]
        palette = await asyncio.to_thread(Palette, cases, self.appearances)
        patches = {finding.id: unpatched(finding, NO_RULE) for finding in findings}
        patches |= await asyncio.to_thread(self._by_rule, ruled, palette)
        if model := self.model:
            rest = [finding for finding in findings if patches[finding.id].standing == "unpatched"]
            proposed = await asyncio.gather(
                *(
                    self._with_models_words(model, finding, patches[finding.id], palette)
                    if patches[finding.id].needs
                    else self._by_model(model, finding)
                    for finding in rest
                )
            )
            patches |= {patch.finding_id: patch for patch in proposed}
        return list(patches.values())

    def _by_rule(self, findings: list[Finding], palette: Palette) -> dict[str, Patch]:
        on_pages = (other for other in findings if other.places[0].is_on_page)
        patches = [self._on_pages(other, palette, self.words) for other in on_pages]
        for name in LINTERS:
            patches += self._linted(
                name, [other for other in findings if other.places[0].eval == name]
            )
        for finding in (other for other in findings if other.rule == UNFORMATTED.id):
            files = tuple(sorted({place.file for place in finding.places if place.file}))
            patches.append(_ready(finding, by="prettier", formats=files))
        return {patch.finding_id: patch for patch in patches}

    def _on_pages(self, finding: Finding, palette: Palette, words: Mapping[str, str]) -> Patch:
        draft, needs = Draft(), {}
        for name, alike in self._by_wording(finding).items():
            ids = (*(case.place.id for case in alike), *(finding.ids if name == finding.id else ()))
            draft.words = next((words[each] for each in ids if each in words), None)
            try:
                for case in alike:
                    fix = palette.fix if case.place.swatch else FIXERS[case.place.rule]
                    fix(case, draft)
            except NeedsWords as wanted:
                needs[name] = (
                    str(wanted) if name == finding.id else f"for {alike[0].trace.label}, {wanted}"
                )
            except CannotFix as why:
                return unpatched(finding, str(why))
        if needs:
            return unpatched(finding, NO_WORDS).model_copy(update={"needs": needs})
        if not draft.splices:
            return unpatched(finding, "Its source was not found.")
        patch = _ready(finding, draft.splices, values=draft.values, notes=tuple(draft.notes))
        return patch.found("unverified", _BUILT) if draft.needs_build else patch

    def _by_wording(self, finding: Finding) -> dict[str, list[Case]]:
        """The cases that take the same words, by the finding's id if all do, else by a place's."""
        groups: dict[object, list[Case]] = {}
        leading = {place.id for place in _leading(finding)}
        for case in (case for case in self.cases[finding.id] if case.place.id in leading):
            place, trace = case.place, case.trace
            twin = trace.rank if trace.twins > 1 else 0
            groups.setdefault(
                place.source if place.callers else (place.snippet, trace.icon, twin), []
            ).append(case)
        if len(groups) == 1:
            return {finding.id: groups.popitem()[1]}
        return {alike[0].place.id: alike for alike in groups.values()}

    async def _with_models_words(
        self, model: Model, finding: Finding, patch: Patch, palette: Palette
    ) -> Patch:
        groups, words = self._by_wording(finding), dict(self.words)
        try:
            for name, wanted in list(patch.needs.items())[:_MAX_QUESTIONS]:
                said = await model_words(model, finding, groups[name][0], wanted, self.evidence)
                words |= {} if said is None else {name: said}
        except Problem as why:
            return patch.found("unpatched", f"{NO_WORDS} {why}")
        worded = self._on_pages(finding, palette, words)
        note = f"The words are from {model.choice.name}."
        return (
            worded.model_copy(update={"notes": (*worded.notes, note)}) if worded.files else worded
        )

    def _linted(self, name: str, findings: list[Finding]) -> list[Patch]:
        try:
            splices = linter_splices(name, findings, self.tree, self.in_files) if findings else {}
        except Problem as problem:
            return [unpatched(finding, str(problem)) for finding in findings]
        none = f"{name} has no fix of its own for it."
        return [
            _ready(finding, splices[finding.id], by=name)
            if splices[finding.id]
            else unpatched(finding, none)
            for finding in findings
        ]

    async def _by_model(self, model: Model, finding: Finding) -> Patch:
        cases, name = self.cases[finding.id], model.choice.name
        try:
            splices, approach = await model_splices(
                model, finding, cases, self.tree.texts, self.evidence
            )
        except (CannotFix, Problem) as why:
            return unpatched(finding, str(why))
        except Refused as why:
            return _ready(finding, by=name).found("rejected", str(why))
        patch = _ready(finding, splices, by=name, notes=(f"The model says: {approach}",))
        served = (case.finder.element(case.trace).served for case in cases)
        is_built = any(spot and self.tree.texts.is_built(spot.text.name) for spot in served)
        return patch.found("unverified", _BUILT) if is_built else patch


def _ready(finding: Finding, splices: Sequence[Splice] = (), **more: object) -> Patch:
    fields = {"standing": "verified", "splices": splices, **more}
    return Patch.model_validate(dict(unpatched(finding, "")) | fields)
