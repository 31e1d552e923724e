import pytest

from agentic_evals.evals.performance_perception.lighthouse import Audits
from agentic_evals.model.dom import Dom
from agentic_evals.model.events import EvalFinished, EvalStarted
from agentic_evals.model.lighthouse import CATEGORIES
from agentic_evals.model.plan import Page
from agentic_evals.planning.discovery.sampling import sample
from agentic_evals.services.sessions import comparable_runs, score_trends
from tests.support.project import row_of, write
from tests.support.server import Site, page
from tests.support.shop import PICTURE

IMAGE = f'<img class="md:wide" src="{PICTURE}" width="40" height="40"'
FAULTY = page(f'{IMAGE} alt="A dot">{IMAGE}><p><a href="/next">click here</a>')


def selectors(report):
    return {f.rule: [place.selector for place in f.places] for f in report.findings}


@pytest.mark.slow
async def test_alone_it_finds_faults_at_their_elements_and_its_scores_meet_thresholds(
    tools, workspace, site, start
):
    write(workspace, {".evals/config.json": {"thresholds": {"lighthouse": {"SEO": 100}}}})
    site.routes["/favicon.ico"] = ""
    with Site() as outside:
        site.routes["/"] = f'{FAULTY}<script src="http://localhost:{outside.port}/a.js"></script>'
        wizard = start(site.url, evals=("lighthouse",), block_external=True)
        report = await wizard.run(lambda _: None)
    found = selectors(report)
    assert found["image-alt"][0].endswith("img:nth-of-type(2)")
    assert found["lighthouse/link-text"][0].endswith("a")
    assert "lighthouse/meta-description" in found
    assert "lighthouse/errors-in-console" not in found
    assert not outside.requests
    assert [f.rule for f in report.findings].count("lighthouse-score") == 1
    low = next(f for f in report.findings if f.rule == "lighthouse-score")
    assert low.reaches("P1")
    assert f"It is {report.lighthouse[0].scores['seo']}; it needs 100" in low.places[0].detail
    (lines,) = score_trends(comparable_runs(wizard)).values()
    assert [line.split()[0] for line in lines] == list(report.lighthouse[0].scores)


@pytest.mark.slow
async def test_it_runs_last_on_a_sample_and_merges_with_our_findings(tools, workspace, site, start):
    write(workspace, {".evals/config.json": {"lighthousePages": 1}})
    site.routes |= {"/": FAULTY, "/other": FAULTY}
    events = []
    wizard = start(site.url, f"{site.url}/other", evals=("axe", "lighthouse"))
    report = await wizard.run(events.append)
    (finding,) = (f for f in report.findings if f.rule == "image-alt")
    assert [(p.eval, p.also_by) for p in finding.places] == [("axe", ("lighthouse",)), ("axe", ())]
    assert [row.outcome for row in report.coverage if row.eval == "lighthouse"] == [
        "ran",
        "skipped",
    ]
    assert report.complete
    started, ended = [each for each in events if isinstance(each, EvalStarted | EvalFinished)][-2:]
    assert (started.eval, ended.coverage.eval) == ("lighthouse", "lighthouse")

    description = next(f for f in report.findings if f.rule == "lighthouse/meta-description")
    site.routes["/"] = page("", '<meta name="description" content="A shop for plants.">')
    assert (await wizard.verify([description.id])).results[0].outcome == "fixed"


async def test_a_crash_is_errored(workspace, review_html):
    write(
        workspace,
        {
            "node_modules/lighthouse/package.json": {"bin": {"lighthouse": "cli.js"}},
            "node_modules/lighthouse/cli.js": 'throw new Error("It broke.")',
        },
    )
    report = await review_html(page(""), evals=("lighthouse",), trust=True)
    assert row_of(report, "lighthouse").outcome == "errored"
    assert "It broke." in report.gaps()[0]


def test_a_quick_scan_never_has_it(workspace, start):
    write(workspace, {".evals/config.json": {"evals": {"lighthouse": True}}})
    assert "lighthouse" not in start("localhost:1").plan.evals
    assert "lighthouse" in start("localhost:1", preset="a11y-focus").plan.evals


def test_the_sample_takes_a_page_of_each_section_first():
    routes = ("/", "/blog/a", "/blog/b", "/blog/c", "/shop/a")
    pages = [Page(url=route, site="app", route=route, address=route) for route in routes]
    assert sample(pages, 3) == ("/", "/blog/a", "/shop/a")


@pytest.mark.slow
async def test_an_audit_that_is_cut_short_resolves_nothing(tools, review_html):
    report = await review_html(page(f"{IMAGE}>" * 31), evals=("lighthouse",))
    assert len(selectors(report)["image-alt"]) == 30
    assert not row_of(report, "lighthouse").conclusive


def test_a_development_build_has_no_performance_score():
    requests = {"type": "table", "items": [{"url": "http://localhost/@vite/client"}]}
    report = {
        "finalDisplayedUrl": "http://localhost/",
        "lighthouseVersion": "12.8.2",
        "categories": {name: {"score": 0.4, "auditRefs": []} for name in CATEGORIES},
        "audits": {"network-requests": {"scoreDisplayMode": "informative", "details": requests}},
    }
    audits, least = Audits(report, False, False), {"performance": 90}
    assert audits.scores("/").scores == dict.fromkeys(CATEGORIES, 40) | {"performance": None}
    assert not list(audits.observations(Dom([], 0, 0, 0), least))
    [gap] = (note for note in audits.notes(least) if note.partial)
    assert "production build" in gap.text
