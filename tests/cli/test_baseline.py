import json
import shutil
import subprocess

import pytest

from tests.support.command import run
from tests.support.project import plugin, write
from tests.support.server import Site, page

AXE = ("--eval", "axe")


def images(*names):
    return page("".join(f'<img src="/{name}.png" width="9" height="9">' for name in names))


@pytest.fixture
def baseline(workspace):
    write(workspace, {".evals/config.json": {"viewports": "1280x800"}})
    return workspace / ".evals" / "baseline.json"


@pytest.mark.slow
def test_only_a_new_place_fails_on_a_new_machine_under_another_host(baseline, site, tmp_path):
    site.routes["/"] = images("a", "b")
    assert run("review", site.url, *AXE).returncode == 1
    assert "holds 2 places: 2 added" in run("baseline", "accept").stdout
    with Site({"/": images("a", "b")}) as preview:

        def gate(*more):
            shutil.rmtree(tmp_path / "home")
            return run("review", f"pr-7.localhost:{preview.port}", *AXE, "--new-only", *more)

        assert gate().returncode == 0
        preview.routes["/"] = images("c", "a")
        done = gate("--format", "json")
        report = json.loads(done.stdout)
        assert done.returncode == 1
        assert [each["baseline"] for each in report["findings"][0]["places"]] == ["new", "accepted"]
        assert [each["rule"] for each in report["baseline"]["fixed"]] == ["image-alt"]

        preview.routes["/"] = images("a")
        done = gate()
        assert (done.returncode, "baseline prune" in done.stdout) == (0, True)
        assert "holds 1 place: 0 added, 1 dropped" in run("baseline", "prune").stdout
        preview.routes["/"] = images("a", "b")
        assert gate().returncode == 1


@pytest.mark.slow
def test_what_was_not_checked_again_is_kept(baseline, site):
    site.routes |= {"/": images("a"), "/b": images("b")}
    run("baseline", "accept", site.url, f"{site.url}/b", *AXE)
    before = baseline.read_text()
    del site.routes["/b"]
    for verb in ("accept", "prune"):
        assert run("baseline", verb, site.url, f"{site.url}/b", *AXE).returncode == 3
        assert baseline.read_text() == before
    site.routes["/"] = images()
    run("baseline", "prune", site.url, "--eval", "overflow")
    assert baseline.read_text() == before


@pytest.mark.slow
def test_prune_says_which_missing_viewport_keeps_a_fixed_place(baseline, site, workspace):
    site.routes["/"] = images("a")
    write(workspace, {".evals/config.json": {"viewports": ["1280x800", "768x1024"]}})
    run("baseline", "accept", site.url, *AXE)
    site.routes["/"] = page('<img src="/a.png" width="9" height="9" alt="">')
    write(workspace, {".evals/config.json": {"viewports": "1280x800"}})
    said = " ".join(run("baseline", "prune", site.url, *AXE).stdout.split())
    assert "0 dropped as fixed. Passed here, but still open: 1 place also seen at 768x1024" in said


@pytest.mark.slow
def test_a_newer_rule_or_eval_warns_until_it_is_accepted(baseline, site, workspace):
    site.routes["/"] = images()
    run("baseline", "accept", site.url, *AXE)
    baseline.write_text(baseline.read_text().replace('"image-alt", ', ""))
    write(workspace, plugin("house"))
    site.routes["/"] = images("a")
    review = ("review", site.url, *AXE, "--eval", "house", "--trust", "--new-only")
    done = run(*review)
    assert done.returncode == 0
    assert "(image-alt, 1 place on 1 page)" in done.stdout
    assert "(house-rule, 1 place on 1 page)" in done.stdout
    run("baseline", "accept")
    site.routes["/"] = images("a", "b")
    assert run(*review).returncode == 1


@pytest.mark.slow
def test_two_branches_changes_merge(baseline, site, workspace):
    routes = ("/a", "/m", "/z")

    def accepted(name, **changed):
        site.routes |= {route: images(*changed.get(route[1], "xyz")) for route in routes}
        run("baseline", "accept", *(site.url + route for route in routes), *AXE)
        return shutil.copy(baseline, workspace / name)

    base, ours = accepted("base"), accepted("ours", a="x")
    shutil.copy(base, baseline)
    theirs = accepted("theirs", z="vwxyz")
    subprocess.run(["git", "merge-file", ours, base, theirs], check=True)
    assert [each["page"] for each in json.loads(ours.read_text())["places"]] == [
        *["/a"],
        *["/m"] * 3,
        *["/z"] * 5,
    ]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (None, "baseline accept"),
        ("", "is empty"),
        ('{"format": 3}', "Upgrade"),
        ('{\n<<<<<<< HEAD\n"format": 1\n=======\n>>>>>>> main\n}', "baseline.json:2"),
        ('{"level": "AA", "checked": {}, "places": [{"rule": "x", "eval": "axe"}]}', 'no "id"'),
    ],
)
def test_a_missing_or_broken_baseline_stops_the_run_and_is_left_alone(baseline, text, said):
    if text is not None:
        baseline.write_text(text)
    for command in (("review", "localhost:1", "--new-only"), ("baseline", "prune")):
        done = run(*command)
        assert (done.returncode, said in done.stderr) == (2, True), done.stderr
    assert text is None or baseline.read_text() == text
