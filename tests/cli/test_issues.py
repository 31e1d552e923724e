import subprocess

import pytest
from markdown_it import MarkdownIt

from agentic_evals.model.session import Edit
from tests.support.command import run
from tests.support.data import at_deliberate, sighting
from tests.support.github import REPOSITORY
from tests.support.hostile import HOSTILE_PAGE, HOSTILE_TEXTS

FILE = ("issues", "--repo", REPOSITORY)


def test_without_yes_nothing_is_created_and_with_it_only_urgent_violations_once(github):
    at_deliberate(
        sighting("image-alt"),
        sighting("zoom", severity="moderate"),
        sighting("maybe", verdict="unsure"),
    )
    assert "Add --yes to create 1 issue" in run(*FILE).stdout
    assert github.issues == []
    assert "1 created" in run(*FILE, "--yes").stdout
    again = run(*FILE, "--yes")
    assert (again.returncode, len(github.issues)) == (0, 1)
    assert "already filed as #1" in again.stdout


def test_kept_findings_are_filed_as_edited_in_the_repository_of_the_remote(github):
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(
        ["git", "remote", "add", "origin", f"git@github.com:{REPOSITORY}.git"], check=True
    )
    wizard = at_deliberate(sighting("image-alt"), sighting("zoom", severity="moderate"))
    zoom = wizard.report.findings[1].id
    wizard.decisions.keep([zoom])
    wizard.decisions.edit([zoom], Edit(title="Let people zoom"))
    assert run("issues", "--yes").returncode == 0
    assert [issue["title"] for issue in github.issues] == ["[P2] [Accessibility] Let people zoom"]


def test_a_tracker_is_not_flooded_and_a_preview_needs_no_token():
    at_deliberate(*(sighting(f"rule-{number}") for number in range(25)))
    preview = run(*FILE)
    assert preview.returncode == 0
    assert "create 20 issues" in preview.stdout
    assert "5 more findings left out" in preview.stdout
    assert "create 23 issues" in run(*FILE, "--limit", "23").stdout
    refused = run(*FILE, "--yes")
    assert refused.returncode == 2
    assert "Set GITHUB_TOKEN" in refused.stderr


def test_a_failure_to_file_exits_3(github):
    at_deliberate(sighting())
    github.mishaps = [(422, False)]
    assert run(*FILE, "--yes").returncode == 3


@pytest.mark.slow
def test_hostile_page_text_is_printed_and_filed_literally(github, site):
    site.routes["/"] = HOSTILE_PAGE
    printed = run("review", site.url, "--preset", "quick-scan").stdout
    run(*FILE, "--yes")
    filed = "\n\n".join(issue["body"] for issue in github.issues)
    tokens = MarkdownIt("gfm-like").parse(filed)
    parts = [part for token in tokens for part in token.children or [token]]
    prose = " ".join(part.content for part in parts if part.type == "text")
    quoted = " ".join(part.content for part in parts if part.type in ("code_inline", "fence"))
    for text in HOSTILE_TEXTS:
        assert text in printed
        assert text in quoted
        assert text not in prose
    assert "\x1b" not in printed + filed + "".join(issue["title"] for issue in github.issues)
