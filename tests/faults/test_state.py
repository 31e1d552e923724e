"""A disk that is full or read-only, and stored files that are damaged, newer or in conflict."""

import json
import resource
import subprocess

import pytest

from agentic_evals.store.home import home
from tests.compat.stored import FOLDER, PAGE, restore
from tests.support.command import COMMAND, run
from tests.support.project import write

STORED = [
    "history.json",
    "history/*.json",
    "sessions/*/session.json",
    "sessions/*/report.json",
    "sessions/*/pages/0.json",
]
CONFLICT = "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> main\n"


@pytest.fixture
def stored(workspace, site):
    site.routes["/"] = PAGE
    return restore(workspace)


def use_everything(site):
    commands = (["issues", "--repo", "a/b"], ["history"], ["review", site.url, "--eval", "axe"])
    return [run(*each) for each in commands]


@pytest.mark.slow
@pytest.mark.parametrize("pattern", STORED)
def test_a_damaged_file_is_set_aside_and_the_next_review_works(stored, site, pattern):
    (path,) = stored.glob(pattern)
    path.write_bytes(damage := path.read_bytes()[:100])
    assert use_everything(site)[-1].returncode == 1
    assert damage in [each.read_bytes() for each in path.parent.glob(f"{path.name}.damaged-*")]


@pytest.mark.slow
@pytest.mark.parametrize("pattern", STORED)
def test_a_newer_format_is_refused_and_left_alone(stored, site, pattern):
    (path,) = stored.glob(pattern)
    path.write_text(
        newer := path.read_text()
        .replace('"format": 1', '"format": 2')
        .replace('"format":1', '"format":2')
    )
    assert any("newer agentic-evals" in each.stderr for each in use_everything(site))
    assert path.read_text() == newer


@pytest.mark.parametrize(
    "name",
    [
        "config.json",
        "commands.json",
        "dismissed.json",
        "baseline.json",
        "flows/search.json",
        "rubrics/ours.md",
        "knowledge/principles/ours.md",
        "deliberation-protocol.md",
        "plugins/non-deterministic/ours.json",
    ],
)
def test_a_merge_conflict_is_named_with_its_line(workspace, site, model, name):
    site.routes["/"] = PAGE
    baseline = {".evals/baseline.json": (FOLDER / "evals/baseline.json").read_text()}
    write(
        workspace,
        baseline | {".evals/config.json": {"targets": site.url}, f".evals/{name}": CONFLICT},
    )
    done = run("review", "--preset", "quick-scan", "--new-only", "--max-cost", "0", "--trust")
    assert done.returncode in (2, 3)
    assert f"{name}:1 has a merge conflict" in " ".join((done.stderr + done.stdout).split())
    assert (workspace / ".evals" / name).read_text() == CONFLICT


def test_a_home_that_cannot_be_written_is_explained(site, workspace, monkeypatch):
    write(workspace, {"a-file": ""})
    monkeypatch.setenv("AGENTIC_EVALS_HOME", str(workspace / "a-file" / "home"))
    done = run("review", site.url, "--eval", "axe")
    assert (done.returncode, "AGENTIC_EVALS_HOME" in done.stderr) == (3, True)


@pytest.mark.slow
def test_a_full_disk_is_explained_and_loses_nothing(stored):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    before = {path: path.read_bytes() for path in home().rglob("*.json")}
    for command in (["issues", "--repo", "a/b"], ["review", "localhost:9"]):
        done = subprocess.run([COMMAND, *command], capture_output=True, text=True, preexec_fn=fill)
        assert (done.returncode, "the disk has room" in done.stderr) == (3, True), done.stderr
    assert {path: path.read_bytes() for path in home().rglob("*.json")} == before
    assert not list(home().rglob("*.tmp"))
    assert json.loads(run("history", "--format", "json").stdout)
