"""An issue's life. Every run is on a machine with no stored history."""

import asyncio
import itertools
import subprocess

import pytest

from agentic_evals.model.session import Edit
from tests.support.command import run
from tests.support.github import REPOSITORY, GitHub
from tests.support.markup import UNNAMED
from tests.support.project import write
from tests.support.server import page

pytestmark = pytest.mark.slow


def images(*names):
    return page("".join(f'<img src="/{name}.png" width="9" height="9">' for name in names))


def git(*arguments):
    subprocess.run(["git", *arguments], check=True, capture_output=True)


@pytest.fixture
def new_machine(monkeypatch, tmp_path, workspace):
    write(workspace, {".evals/config.json": {"viewports": "1280x800"}})
    git("init", "--initial-branch", "main")
    homes = (str(tmp_path / f"home-{number}") for number in itertools.count())
    return lambda: monkeypatch.setenv("AGENTIC_EVALS_HOME", next(homes))


@pytest.fixture
def keep_true(new_machine, start, site):
    def keep_true(*routes, meanwhile=lambda _: None, **options):
        new_machine()
        urls = (site.url + route for route in routes or ["/"])
        wizard = start(*urls, **{"evals": ("axe",)} | options)
        asyncio.run(wizard.run(lambda _: None))
        meanwhile(wizard)
        preview = wizard.issues.preview_issues(wizard.issues.suggested(), REPOSITORY, True)
        return [each.result for each in wizard.issues.send(preview, lambda _: None)]

    return keep_true


def test_open_update_close_and_reopen_on_a_busy_enterprise_tracker(site, new_machine, monkeypatch):
    with GitHub("/api/v3") as github:
        for name, value in github.environment.items():
            monkeypatch.setenv(name, value)
        requests = itertools.count(1)
        github.keeps_labels, github.limited = False, lambda: next(requests) % 7 == 0

        def step(*names):
            new_machine()
            site.routes["/"] = images(*names)
            run("review", site.url, "--eval", "axe")
            before = github.writes
            preview = run("issues", "--repo", REPOSITORY).stdout
            assert github.writes == before
            assert run("issues", "--repo", REPOSITORY, "--yes").returncode == 0
            return preview

        assert "Add --yes to create 1 issue" in step("a")
        (issue,) = github.issues
        for number in range(250):
            github.add(f"Other {number}", "Text", kind="pull" if number % 2 else "issues")
        issue["body"] = f"Ours to mend.\r\n{issue['body']}\r\nSee the design."
        assert ("and unchanged" in step("a"), github.writes) == (True, 1)
        assert "update 1 issue" in step("a", "b")
        assert "b.png" in issue["body"]
        assert issue["body"].startswith("Ours to mend.")
        assert issue["body"].endswith("See the design.")
        assert "close 1 issue" in step()
        assert (issue["state"], issue["state_reason"]) == ("closed", "completed")
        assert "reopen 1 issue" in step("b")
        assert (issue["state"], len(github.issues), len(github.comments[1])) == ("open", 251, 2)


def test_only_two_clean_checks_of_every_page_on_the_default_branch_close(
    github, site, keep_true, workspace
):
    site.routes |= {"/": images("a"), "/b": images("b")}
    assert keep_true("/", "/b") == ["created"]
    site.routes |= {"/": images(), "/b": None}
    assert keep_true("/") == keep_true("/", "/b") == []
    site.routes["/b"] = images()
    assert keep_true("/", "/b", evals=("overflow",)) == []

    def flicker(_):
        site.routes["/b"] = images("b")

    assert keep_true("/", "/b", meanwhile=flicker) == ["skipped"]
    site.routes["/b"] = images()
    git("switch", "--create", "mending")
    assert keep_true("/", "/b", meanwhile=lambda _: git("switch", "--orphan", "main")) == [
        "skipped"
    ]
    write(workspace, {".evals/config.json": {"viewports": "1280x800", "name": "another app"}})
    assert keep_true("/", "/b") == []
    write(workspace, {".evals/config.json": {"viewports": "1280x800"}})
    assert github.writes == 1
    assert keep_true("/", "/b") == ["closed"]
    github.issues[0].update(state="open", body=github.issues[0]["body"].rstrip() + " Not so!")
    assert keep_true("/", "/b") == ["skipped"]


def test_a_dismissed_fault_is_not_closed_as_fixed(github, site, keep_true, workspace):
    site.routes["/"] = images("a")
    keep_true()
    write(workspace, {".evals/dismissed.json": [{"rule": "image-alt", "reason": "Later"}]})
    assert keep_true() == []


@pytest.mark.parametrize(
    "closing",
    [
        {"state_reason": "not_planned"},
        {"state_reason": "duplicate"},
        {"labels": [{"name": "Won't fix"}]},
        {"closed_at": "2999-01-01T00:00:00Z"},
    ],
)
def test_what_people_declined_or_closed_since_the_run_stays_closed(
    github, site, keep_true, closing
):
    site.routes["/"] = images("a")
    keep_true()
    github.issues[0].update(closing, state="closed")
    assert (keep_true(), github.writes) == (["skipped"], 1)


def test_what_people_wrote_stays_and_a_smaller_run_loses_no_page(github, site, keep_true):
    site.routes |= {"/": images("a"), "/b": images("b")}
    keep_true("/", "/b")
    (issue,) = github.issues
    assert keep_true("/") == ["skipped"]
    site.routes["/"] = images("a", "c")
    github.mishaps = [(500, False)]
    assert (keep_true("/"), keep_true("/"), len(github.comments[1])) == (["failed"], ["updated"], 1)
    assert keep_true("/") == ["skipped"]
    assert "b.png" in issue["body"]
    assert "c.png" in github.comments[1][0]

    issue.update(title="Mine", body=issue["body"].replace("## Fix", "## Fix (ask Kim)"))
    issue["labels"].append({"name": "sprint 9"})

    def lower(wizard):
        wizard.decisions.edit([wizard.report.findings[0].id], Edit(priority="P1"))

    assert keep_true("/", "/b", meanwhile=lower) == ["updated"]
    assert (issue["title"], "(ask Kim)" in issue["body"]) == ("Mine", True)
    assert {each["name"] for each in issue["labels"]} >= {"P1", "sprint 9"}
    site.routes["/"] = images()
    assert keep_true("/") == []


def test_other_rows_change_no_issue_and_an_empty_list_closes_none(github, site, keep_true):
    def rows(*names):
        return page(f"<ul>{''.join(f'<li><h2>{name}</h2>{UNNAMED}' for name in names)}</ul>")

    outcomes = []
    for names in (("Ann", "Bo"), ("Cy", "Di", "Ed"), ("Flo",), ()):
        site.routes["/"] = rows(*names)
        outcomes += keep_true()
    assert (outcomes, github.writes) == (["created", "skipped", "skipped"], 1)


def test_a_run_that_fails_half_way_goes_on_where_it_stopped(github, site, keep_true):
    site.routes["/"] = page("<button></button><img>")
    assert keep_true() == ["created", "created"]
    site.routes["/"] = page("")
    github.mishaps = [(200, True), (500, False)]
    assert keep_true() == ["closed", "failed"]
    assert keep_true() == ["closed"]
    assert [len(each) for each in github.comments.values()] == [1, 1]


def test_a_later_confirmation_does_only_what_was_previewed(github, site, keep_true, start):
    site.routes["/"] = images("a")
    keep_true()
    site.routes["/"] = images()
    wizard = start(site.url, evals=("axe",))
    asyncio.run(wizard.run(lambda _: None))
    wizard.finish_triage()
    wizard.choose_action("issues", REPOSITORY, [])
    site.routes["/"] = images("a")
    assert wizard.issues.preview().to_make == []
    site.routes["/"] = images()
    assert wizard.issues.as_agreed(wizard.issues.preview).to_make == []
    assert wizard.issues.preview().intent == f"close 1 issue in {REPOSITORY}"
