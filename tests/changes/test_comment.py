import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from agentic_evals.model.access import Given
from agentic_evals.model.errors import BadInput
from agentic_evals.project.git import full_hash
from agentic_evals.project.root import open_project
from agentic_evals.services.comment import PullRequestComment
from agentic_evals.services.sessions import latest_run
from tests.support.command import COMMAND, run
from tests.support.data import at_deliberate, sighting
from tests.support.github import REPOSITORY
from tests.support.markup import UNNAMED, faint
from tests.support.project import commit_all, git, push_to_github, write
from tests.support.server import page

ACTION = Path(__file__).parents[2] / ".github/actions/review/action.yml"
IMAGE = '<img src="data:," width="40" height="40">'


@pytest.fixture
def push(workspace, github):
    """A pull request's branch. It gives a way to commit another body for its page."""
    config = {"targets": "site", "preset": "quick-scan", "viewports": "800x600"}
    write(workspace, {".evals/config.json": config, "site/index.html": page(UNNAMED)})
    commit_all(workspace)
    push_to_github(workspace, REPOSITORY)
    git(workspace, "switch", "--quiet", "--create", "change")
    github.add_pull("change")["head"]["sha"] = full_hash(workspace, "HEAD")

    def push(body, **more):
        write(workspace, {"site/index.html": page(body), ".evals/config.json": config | more})
        git(workspace, "commit", "--quiet", "--all", "--message=Change")

    return push


def comment():
    return PullRequestComment(latest_run(open_project()), None, None)


@pytest.fixture
def in_actions(push, github, monkeypatch, tmp_path):
    event = {
        "pull_request": {"number": 1, "head": {"sha": github.pulls[0]["head"]["sha"]}},
        "repository": {"private": True},
    }
    write(tmp_path, {"event.json": event})
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(tmp_path / "event.json"))
    monkeypatch.setenv("GITHUB_REPOSITORY", REPOSITORY)
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    return tmp_path / "summary.md"


@pytest.mark.slow
def test_three_pushes_leave_one_comment_that_is_true_each_time(push, github):
    def after(body):
        push(body)
        run("review", "--since", "main")
        writes, preview = github.writes, run("comment").stdout
        assert github.writes == writes
        assert run("comment", "--yes").returncode == 0
        [text] = github.comments[1]
        assert text.startswith(preview.strip())
        return text

    text = after(f"{UNNAMED}\n{IMAGE}")
    assert text.startswith("❌ **UI review: FAILING on 1 P0 with new places.** 1 new violation")
    assert re.search(r"\[`site/index.html:2`\]\(https://github.com/acme/shop/blob/\w+/", text)
    assert "Already in main: 1 violation" in text
    text = after(faint("@octocat fixes #1"))
    assert "1 new violation, 1 fixed" in text.splitlines()[0]
    assert "@octocat" not in re.sub("`[^`]*`", "", text)
    text = after("<p>All is well</p>")
    assert text.startswith(
        "✅ **UI review: PASSING at P1, against main.** 0 new violations, 1 fixed"
    )
    assert "### Looks different" in text
    assert "?raw=true" not in text
    assert run("comment", "--yes").stdout.startswith("skipped")


async def test_a_run_of_edited_files_does_not_pass_for_the_commit(push, workspace, review):
    write(workspace, {"site/index.html": page("<p>Mended</p>")})
    await review(since="main")
    assert comment().text().startswith("✅ **UI review of uncommitted changes: PASSING")


async def test_a_copy_of_the_marker_is_not_our_comment(push, github, review):
    await review()
    comment().send(False)
    [ours] = github.threads.pop(1)
    github.add_comment(1, ours["body"], "stranger", "NONE")
    github.add_comment(1, "> " + ours["body"].replace("\n", "\n> "))
    assert [comment().send(False).result for _ in range(2)] == ["created", "skipped"]


async def test_a_read_only_token_writes_the_job_summary(push, github, review, in_actions):
    await review()
    github.is_read_only = True
    assert comment().send(False).title == "The job summary"
    assert (github.comments, in_actions.read_text()[:13]) == ({}, "❌ **UI review")


async def test_a_run_that_is_out_of_date_writes_nothing(push, github, review, in_actions):
    await review()
    github.pulls[0]["head"]["sha"] = "1" * 40
    assert (comment().send(False).result, github.comments) == ("skipped", {})
    push("<p>Later</p>")
    with pytest.raises(BadInput, match="The latest run was of"):
        comment()


async def test_a_checkout_behind_the_pull_request_writes_nothing(push, workspace, github, review):
    push(IMAGE)
    github.pulls[0]["head"]["sha"] = full_hash(workspace, "HEAD")
    git(workspace, "reset", "--quiet", "--hard", "HEAD~")
    await review()
    assert (comment().send(False).result, github.comments) == ("skipped", {})


async def test_pictures_go_to_their_branch_once_if_the_config_asks(push, github, review):
    push(IMAGE, pictures={"branch": "ui-pictures"})
    await review(since="main")
    comment().send(False)
    files, writes = github.files_on("ui-pictures"), github.writes
    assert set(re.findall(r"\.\./blob/ui-pictures/(\S+)\?raw", github.comments[1][0])) == set(files)
    assert len(files) >= 3
    assert all(data.startswith(b"\x89PNG") for data in files.values())
    comment().send(False)
    assert github.writes == writes

    issues = latest_run(open_project()).issues
    issues.send(issues.preview_issues(issues.suggested(), REPOSITORY), lambda _: None)
    assert re.search(r"ui-pictures/(\S+)\?raw", github.issues[-1]["body"])[1] in files


async def test_a_branch_of_code_gets_no_pictures(push, github, review):
    github.objects["abc"] = {"sha": "abc", "message": "Start", "tree": {"sha": "def"}}
    github.branches["main"] = "abc"
    push(IMAGE, pictures={"branch": "main"})
    await review()
    assert "holds more than pictures" in comment().send(False).note
    assert (github.branches, "?raw" in github.comments[1][0]) == ({"main": "abc"}, False)


async def test_what_lies_behind_a_login_stays_private(push, github, review, site, in_actions):
    push("", pictures={"branch": "ui-pictures"})
    site.routes["/"] = page(IMAGE)
    await review(site.url, given=Given(cookies={"session": "s3cr3t-value"}))
    github.about["private"] = False
    with pytest.raises(BadInput, match="--public"):
        comment().send(False)
    assert (github.writes, in_actions.exists()) == (0, False)
    comment().send(True)
    assert (github.branches, len(github.comments[1])) == ({}, 1)


def test_a_comment_on_thousands_of_findings_fits(github):
    wizard = at_deliberate(*(sighting(f"rule-{n}-{'<b>' * 200}") for n in range(2000)))
    github.add_pull("change")
    assert PullRequestComment(wizard, REPOSITORY, 1).send(False).result == "created"
    assert "more, in the full report" in github.comments[1][0]


@pytest.mark.slow
def test_the_actions_own_steps_review_comment_and_fail(push, github, in_actions, tmp_path):
    push(UNNAMED + IMAGE)
    (tmp_path / "agentic-evals/bin").mkdir(parents=True)
    (tmp_path / "agentic-evals/bin/agentic-evals").symlink_to(COMMAND)
    steps = {step.get("name"): step for step in yaml.safe_load(ACTION.read_text())["runs"]["steps"]}
    given = {"RUNNER_TEMP": str(tmp_path), "GITHUB_BASE_REF": "main", "PUBLIC": "false"}
    given |= {"ARGUMENTS": "--fail-on P1\n--eval axe\n", "GITHUB_OUTPUT": str(tmp_path / "output")}
    for name in ("Review", "Comment"):
        subprocess.run(
            ["bash", "-eo", "pipefail", "-c", steps[name]["run"]],
            env=os.environ | given,
            check=True,
        )
    assert (tmp_path / "output").read_text() == "code=1\n"
    assert "1 new violation" in github.comments[1][0]
