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

NO_RULE = "It has no automatic fix. Name a model to propose a patch, or make the change by hand."

_BUILT = (
    'The pages are built from the files that it changes. Set "server" in .evals/config.json, and '
    "review its URL."
)


def has_rule(finding: Finding) -> bool:
    """Whether it may be fixed with no model."""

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
        ruled = [finding for finding in findings if has_rule(finding)]
        patches = {finding.id: unpatched(finding, NO_RULE) for finding in findings}
        patches |= await asyncio.to_thread(self._by_rule, ruled)
        if model := self.model:
            rest = [finding for finding in findings if patches[finding.id].standing == "unpatched"]
            proposed = await asyncio.gather(*(self._by_model(model, finding) for finding in rest))
            patches |= {patch.finding_id: patch for patch in proposed}
        return list(patches.values())

    def _by_rule(self, findings: list[Finding]) -> dict[str, Patch]:
        palette = Palette([case for other in findings for case in self.cases[other.id]])
        patches = [
            self._on_pages(other, palette) for other in findings if other.places[0].is_on_page
        ]
        for name in LINTERS:
            patches += self._linted(
                name, [other for other in findings if other.places[0].eval == name]
            )
        for finding in (other for other in findings if other.rule == UNFORMATTED.id):
            files = tuple(sorted({place.file for place in finding.places if place.file}))
            patches.append(_ready(finding, by="prettier", formats=files))
        return {patch.finding_id: patch for patch in patches}

    def _on_pages(self, finding: Finding, palette: Palette) -> Patch:
        draft = Draft()
        try:
            for case in self.cases[finding.id]:
                if fix := palette.fix if case.place.swatch else FIXERS.get(case.place.rule):
                    fix(case, draft)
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
