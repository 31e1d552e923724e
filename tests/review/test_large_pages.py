import subprocess
import sys

import pytest

from agentic_evals.model.events import EvalStarted, PageFinished
from agentic_evals.review import large_pages
from tests.benchmarks.scale import peak_of
from tests.support.command import COMMAND
from tests.support.data import places
from tests.support.server import page

LARGE = page("<p>Words</p>" * 60 + "<button></button>")


@pytest.fixture
def large(site, monkeypatch):
    """More pages than there are tabs, of which no two fit in the room."""
    monkeypatch.setattr(large_pages, "LARGE", 50)
    monkeypatch.setattr(large_pages, "MAX_ELEMENTS", 100)
    site.routes.update({f"/{name}": LARGE for name in "abcde"})
    return [f"{site.url}/{name}" for name in "abcde"]


@pytest.mark.slow
async def test_large_pages_take_turns(start, site, large):
    site.routes["/small"] = page("<button></button>")
    under_way, together = set(), set()

    def listen(event):
        if isinstance(event, EvalStarted):
            under_way.add(event.url)
            together.add(len(under_way.intersection(large)))
        elif isinstance(event, PageFinished):
            under_way.remove(event.outcome.url)

    report = await start(*large, f"{site.url}/small").run(listen)
    assert report.complete
    assert len(places(report.findings, "button-name")) == 6
    assert max(together) == 1


@pytest.mark.slow
async def test_cancelling_ends_the_wait_for_a_turn(start, large):
    wizard = start(*large)
    report = await wizard.run(lambda event: isinstance(event, PageFinished) and wizard.cancel())
    assert 1 <= report.pages_reviewed < len(large)
    assert "cancelled" in report.gaps()[0]


@pytest.mark.slow
async def test_nothing_is_lost_where_elements_and_results_arrive_in_parts(review_html):
    wide = '<div id="wide" style="width: 400px; height: 9px"></div>'
    report = await review_html(page("<img>" * 1100 + wide), evals=("axe", "reflow"))
    assert report.complete
    assert [place.selector for place in places(report.findings, "image-alt")] == [
        f"main > img:nth-of-type({number})" for number in range(1, 1101)
    ]
    assert [place.selector for place in places(report.findings, "horizontal-overflow")] == ["#wide"]


@pytest.mark.stress
@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux keeps a process's peak.")
def test_two_pages_of_40000_elements_take_under_300_mb(site):
    items = (f'<li><a href="#{n}">Entry {n}</a> <code>{n}</code> <img></li>' for n in range(10_000))
    site.routes["/a"] = site.routes["/b"] = page(f"<ul>{''.join(items)}</ul>")
    command = [COMMAND, "review", f"{site.url}/a", f"{site.url}/b", "--preset", "quick-scan"]
    peak = peak_of(review := subprocess.Popen([*command, "--output", "report.json"]))
    assert review.returncode == 1
    assert peak < 300e6
