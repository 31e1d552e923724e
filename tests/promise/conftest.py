import pytest

from agentic_evals.model.plan import Options
from agentic_evals.project.root import open_project
from agentic_evals.services import baselines
from agentic_evals.services.wizard import Wizard


class Gate:
    """A project's runs one after another, as a team would make them."""

    def __init__(self, browser):
        self._browser = browser

    async def review(self, *targets, evals="axe", **options):
        self.wizard = Wizard(open_project(), pool=self._browser.pool)
        self.wizard.prepare(Options(targets=targets, evals=tuple(evals.split()), **options))
        await self._browser.run(self.wizard.find_pages())
        self.wizard.approve()
        return await self._browser.run(self.wizard.run(lambda _: None))

    async def new(self, *targets, **options):
        """The rules of the places that fail the gate."""
        report = self.report = await self.review(*targets, new_only=True, **options)
        assert report.complete, report.gaps()
        return sorted(
            p.rule for f in report.baseline.only("new", report.findings) for p in f.places
        )

    def baseline(self, verb):
        return baselines.change(self.wizard, verb)

    async def verify(self):
        verification = await self._browser.run(self.wizard.verify())
        return {place.outcome for result in verification.results for place in result.places}


@pytest.fixture
def gate(browser):
    return Gate(browser)
