"""A patch for each finding: by rule or by its linter where that works, else by a model."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from agentic_evals.evals.code_quality.prettier import UNFORMATTED
from agentic_evals.fixes.by_linter import LINTERS, linter_splices
from agentic_evals.fixes.by_model import Refused, model_splices
from agentic_evals.fixes.by_rule import FIXERS
from agentic_evals.fixes.colours import Palette
from agentic_evals.fixes.drafting import CannotFix, Case, Draft
from agentic_evals.fixes.project_copy import Tree
from agentic_evals.llm.client import Model
from agentic_evals.model.errors import Problem
from agentic_evals.model.findings import Finding, Place
from agentic_evals.model.patches import Patch, Splice

NO_RULE = "No rule mends it. A model can propose a patch, or a person can follow its brief."

_BUILT = (
    'The pages are built from the files that it changes. Set "server" in .evals/config.json, and '
    "review its URL."
)


def has_rule(finding: Finding) -> bool:
    """Whether it may be mended with no model."""

    def has(place: Place) -> bool:
        is_linted = place.eval in LINTERS or place.rule == UNFORMATTED.id
        return bool(place.swatch) or place.rule in FIXERS or is_linted

    is_sure = finding.basis == "measured" and finding.verdict != "unsure"
    return is_sure and all(has(place) for place in finding.places if place.basis == "measured")


def unpatched(finding: Finding, reason: str) -> Patch:
    names = {"finding_id": finding.id, "title": finding.title, "rule": finding.rule}
    return Patch(**names, standing="unpatched", reason=reason)


@dataclass(frozen=True)
class Writer:
    tree: Tree
    cases: Mapping[str, list[Case]]
    """By finding."""
    model: Model | None
    evidence: Path
    in_files: Sequence[Place]
    """All that the linters report, whether it is chosen or not."""

    async def patches(self, findings: Sequence[Finding]) -> list[Patch]:
        """Those that are ready to be checked are called verified until the check says otherwise."""
        ruled = [each for each in findings if has_rule(each)]
        patches = {each.id: unpatched(each, NO_RULE) for each in findings}
        patches |= await asyncio.to_thread(self._by_rule, ruled)
        if model := self.model:
            rest = [each for each in findings if patches[each.id].standing == "unpatched"]
            proposed = await asyncio.gather(*(self._by_model(model, each) for each in rest))
            patches |= {each.finding_id: each for each in proposed}
        return list(patches.values())

    def _by_rule(self, findings: list[Finding]) -> dict[str, Patch]:
        palette = Palette([case for each in findings for case in self.cases[each.id]])
        patches = [self._on_pages(each, palette) for each in findings if each.places[0].is_on_page]
        for name in LINTERS:
            patches += self._linted(
                name, [each for each in findings if each.places[0].eval == name]
            )
        for each in (each for each in findings if each.rule == UNFORMATTED.id):
            files = tuple(sorted({place.file for place in each.places if place.file}))
            patches.append(_ready(each, by="prettier", formats=files))
        return {each.finding_id: each for each in patches}

    def _on_pages(self, finding: Finding, palette: Palette) -> Patch:
        draft = Draft()
        try:
            for case in self.cases[finding.id]:
                if mend := palette.mend if case.place.swatch else FIXERS.get(case.place.rule):
                    mend(case, draft)
        except CannotFix as why:
            return unpatched(finding, str(why))
        if not draft.splices:
            return unpatched(finding, "Its source was not found.")
        patch = _ready(finding, draft.splices, values=draft.values, notes=tuple(draft.notes))
        return patch.found("unverified", _BUILT) if draft.needs_build else patch

    def _linted(self, name: str, findings: list[Finding]) -> list[Patch]:
        try:
            splices = linter_splices(name, findings, self.tree, self.in_files) if findings else {}
        except Problem as problem:
            return [unpatched(each, str(problem)) for each in findings]
        none = f"{name} has no fix of its own for it."
        return [
            _ready(each, splices[each.id], by=name) if splices[each.id] else unpatched(each, none)
            for each in findings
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
        is_built = any(each and self.tree.texts.is_built(each.text.name) for each in served)
        return patch.found("unverified", _BUILT) if is_built else patch


def _ready(finding: Finding, splices: Sequence[Splice] = (), **more: object) -> Patch:
    fields = {"standing": "verified", "splices": splices, **more}
    return Patch.model_validate(dict(unpatched(finding, "")) | fields)
