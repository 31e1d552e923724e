from contextlib import asynccontextmanager

import pytest

from agentic_evals.model.plan import Options
from agentic_evals.project.root import open_project
from agentic_evals_tui.app import WizardApp
from tests.support.driver import Driver


@pytest.fixture
def tui():
    @asynccontextmanager
    async def tui(*targets, size=(120, 36), patience=60, **options):
        flags = {"preset": "quick-scan"} | ({"targets": targets} if targets else {}) | options
        app = WizardApp(open_project(), Options(**flags))
        async with app.run_test(size=size) as pilot:
            await pilot.pause()
            yield Driver(pilot, patience)

    return tui
