"""Keeping only the patches whose findings are fixed, and with which nothing else breaks."""

from collections.abc import Mapping, Sequence

from agentic_evals.findings.changes import Changes, deciding
from agentic_evals.fixes.patched_review import PatchedReview, PatchedReviewer
from agentic_evals.fixes.regressions import Regression, harms
from agentic_evals.model.events import Tell
from agentic_evals.model.findings import Dismissal, Finding
from agentic_evals.model.patches import Patch, Splice
from agentic_evals.model.report import PageResult
from agentic_evals.model.text import count
from agentic_evals.model.verification import Verified
from agentic_evals.review.judged.judges import Judge


class PatchVerifier:
    """All the patches are tried together, again and again, until a trial costs none of them."""

    def __init__(
        self,
        trials: PatchedReviewer,
        before: Mapping[str, PageResult],
        dismissals: list[Dismissal],
        judge: Judge | None,
        tell: Tell,
    ) -> None:
        self._trials = trials
        self._before = before
        self._dismissals = dismissals
        self._judge = judge
        self._tell = tell
        self._sought = [
            sighting.place for result in before.values() for sighting in result.sightings
        ]
        self._urls = [url for url in before if url not in trials.unserved]
        self._narrow: dict[object, set[Regression]] = {}
        self.settled: dict[str, Patch] = {}
        """Each patch that was tried, by its finding."""
        self.kept: list[Patch] = []
        self.last: PatchedReview | None = None
        """Of the patches that are kept."""
        self.passing: set[Regression] = set()
        """What came and went whatever the patches were."""

    async def run(self, patches: Sequence[Patch], findings: Mapping[str, Finding]) -> None:
        """An unverified patch that is given has only to do no harm."""
        self.kept = list(patches)
        while self.kept and self._urls:
            self._tell(f"Checking {count(len(self.kept), 'fix')} in the browser")
            trial = await self._trials.of(self.kept, self._sought, self._judge)
            tried = list(self.kept)
            found = harms(self._before, trial, self._urls, self._dismissals)
            self._narrow.clear()
            blamed: set[str] = set()
            for harm, said in found.items():
                # One of a kind is enough for this round. The next shows whether more are left.
                if harm not in self.passing and harm.kind not in blamed:
                    await self._trace(harm, said, tried, trial)
                    blamed |= set() if harm in self.passing else {harm.kind}
            was_harmed = self.kept != tried
            for patch in [other for other in self.kept if other.standing == "verified"]:
                result = self.check(findings[patch.finding_id], trial)
                # What the rejected ones did may be why it failed, so it gets another trial.
                if result and result.outcome == "fixed":
                    self.settled[patch.finding_id] = patch.found("verified", passes(result))
                elif not was_harmed:
                    self._fail(patch, result, trial.failure)
            if self.kept == tried:
                self.last = trial
                return

    def check(self, finding: Finding, trial: PatchedReview) -> Verified | None:
        is_seen = all(place.part in trial.results for place in deciding(finding))
        return Changes(self._before, trial.results).checked(finding) if is_seen else None

    def _fail(self, patch: Patch, result: Verified | None, failure: str) -> None:
        if not result:
            return self._drop(
                patch.found("unverified", f"Its pages could not be served. {failure}")
            )
        outcomes = {check.outcome: check for check in reversed(result.places)}
        if worst := outcomes.get("still-failing") or outcomes.get("gone"):
            failing = sum(place.outcome == worst.outcome for place in result.places)
            where = f"{failing} of {count(len(result.places), 'place')}"
            self._drop(patch.found("rejected", f"It does not fix {where}. {worst.reason}"))
        else:
            self._drop(patch.found("unverified", outcomes["unverifiable"].reason))
        return None

    def _drop(self, patch: Patch) -> None:
        self.settled[patch.finding_id] = patch
        self.kept = [other for other in self.kept if other.finding_id != patch.finding_id]

    async def _trace(
        self, harm: Regression, said: str, tried: list[Patch], trial: PatchedReview
    ) -> None:
        """Reject the patch that brings a harm on, or find that it comes and goes by itself."""
        if author := self._author(harm, tried, trial):
            return self._drop(author.found("rejected", said))
        self._tell(f"Finding out which fix breaks {harm.url}")
        # One eval is quick, but a fault may show only after what the others do to the page.
        for evals in ((harm.eval,), None):
            if await self._shows(harm, self.kept, evals):
                if culprit := await self._culprit(harm, evals):
                    return self._drop(culprit.found("rejected", said))
                break
            if self.kept != tried:
                return None
        return self.passing.add(harm)

    def _author(self, harm: Regression, tried: list[Patch], trial: PatchedReview) -> Patch | None:
        """The one patch that wrote the lines where a new fault is, which spares a bisection."""
        sightings = trial.results[harm.url].sightings if harm.url in trial.results else ()
        source = next((s.place.origin for s in sightings if s.place.id == harm.subject), None)
        if not source or source.is_guess or source.file in trial.formatted:
            return None
        if not (text := self._trials.texts.get(source.file)):
            return None
        splices = {
            splice for patch in tried for splice in patch.splices if splice.file == text.name
        }

        def line_of(splice: Splice) -> int:
            earlier = (other for other in splices if other.start < splice.start)
            added = sum(other.new.count("\n") - other.old.count("\n") for other in earlier)
            return text.position(splice.start)[0] + 1 + added

        near = {s for s in splices if 0 <= line_of(s) - source.line < source.lines}
        authors = [patch for patch in tried if near.intersection(patch.splices)]
        return authors[0] if len(authors) == 1 else None

    async def _culprit(self, harm: Regression, evals: tuple[str] | None) -> Patch | None:
        """The last of the fewest patches that show it. That is tried twice, with it and without."""
        clean, harmful = -1, len(self.kept)
        while harmful - clean > 1:
            middle = (clean + harmful) // 2
            is_shown = await self._shows(harm, self.kept[:middle], evals)
            clean, harmful = (clean, middle) if is_shown else (middle, harmful)
        if not harmful:
            return None
        self._narrow.clear()
        is_needed = not await self._shows(harm, self.kept[:clean], evals)
        is_enough = is_needed and await self._shows(harm, self.kept[:harmful], evals)
        return self.kept[clean] if is_enough else None

    async def _shows(
        self, harm: Regression, patches: list[Patch], evals: tuple[str] | None
    ) -> bool:
        key = (harm.url, evals, *(patch.finding_id for patch in patches))
        if key not in self._narrow:
            trial = await self._trials.of(patches, self._sought, urls=[harm.url], evals=evals)
            self._narrow[key] = set(harms(self._before, trial, [harm.url], self._dismissals))
        return harm in self._narrow[key]


def passes(result: Verified) -> str:
    return f"The same check now passes at {count(len(result.places), 'place')}."
