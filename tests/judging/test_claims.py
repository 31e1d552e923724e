"""Thirty true and thirty false claims about the pages of a real template, in varied words."""

import tomllib
from itertools import groupby
from pathlib import Path

import pytest

from agentic_evals.browser.browser_pool import BrowserPool
from agentic_evals.browser.folder_server import url_of
from agentic_evals.browser.launch import Browser
from agentic_evals.judging.grounding import ground
from agentic_evals.judging.outline import Cited, Outline
from agentic_evals.judging.page_judge import Claim
from agentic_evals.review.context import RunContext
from agentic_evals.review.judged.live_page import LivePage
from agentic_evals.review.page_evals import read_text
from agentic_evals.review.view import capture
from tests.support.orders_app import SITES

TEMPLATE = SITES / "node_modules" / "startbootstrap-sb-admin-2"
CLAIMS = tomllib.loads(Path(__file__).with_name("claims.toml").read_text("utf-8"))["claim"]


def selectors_in(written):
    named = (
        each.get(key, "") for each in written.get("measurements", ()) for key in ("target", "other")
    )
    return [written["element"], *(name[4:] for name in named if name.startswith("css:"))]


async def captured(page, context, selectors):
    views = []
    with url_of(page) as url:
        async with Browser(context.plan.options, context.pool) as browser:
            for viewport in context.plan.viewports:
                async with browser.open(url, viewport, selectors) as tab:
                    views.append(await capture(page, tab))
                    await read_text(tab, views[-1])
    return views


def as_claim(written, outline):
    view = next(view for view in outline.lines if view.viewport == written["viewport"])

    def ref(selector):
        element = next(each for each in view.dom.elements if selector in each.matches)
        outline.cited[name := f"e{len(outline.cited) + 1}"] = Cited(view, element)
        return name

    measurements = [
        {key: ref(it[4:]) if str(it).startswith("css:") else it for key, it in each.items()}
        for each in written.get("measurements", ())
    ]
    given = written | {"ref": ref(written["element"]), "measurements": measurements}
    return Claim(**given, criterion="any", fix="", severity="serious")


def outcome_of(grounds):
    if grounds.refuted:
        return "withdrawn"
    return "unsure" if grounds.unchecked else "confirmed" if grounds.is_confirmed else "opinion"


@pytest.mark.slow
async def test_false_claims_are_caught_and_true_ones_kept(start):
    outcomes, pool = {True: [], False: []}, BrowserPool()
    for name, group in groupby(sorted(CLAIMS, key=lambda c: c["page"]), lambda c: c["page"]):
        own = list(group)
        wizard = start(
            str(TEMPLATE / name),
            preset="quick-scan",
            block_external=True,
        )
        context = RunContext(wizard.plan, wizard.catalogue, pool=pool)
        [page] = wizard.plan.pages
        views = await captured(
            page, context, tuple({s for each in own for s in selectors_in(each)})
        )
        outline, live = Outline([view.shown for view in views]), LivePage(page, context, views)
        for written in own:
            grounds = await ground(as_claim(written, outline), outline, live)
            outcomes[written["is_true"]].append(outcome_of(grounds))
    await pool.close()

    assert len(outcomes[True]) == len(outcomes[False]) == 30
    assert "withdrawn" not in outcomes[True]
    assert sum(outcome in ("withdrawn", "unsure") for outcome in outcomes[False]) >= 27
    assert outcomes[True].count("confirmed") >= 18
    assert "confirmed" not in outcomes[False]
