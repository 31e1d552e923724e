import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from tests.support.command import COMMAND, loaded_with, run
from tests.support.server import page

MENDED_SHOP = Path(__file__).parents[1] / "sites" / "mended_shop"
QUICK = ("--preset", "quick-scan")


@pytest.mark.slow
def test_the_demo_fails_with_its_planted_faults_in_the_public_json():
    done = run("review", "--demo", *QUICK, "--format", "json")
    report = json.loads(done.stdout)
    assert done.returncode == 1
    assert (report["schema"], report["complete"], len(report["pages"])) == (1, True, 4)
    assert {(each["rule"], each["verdict"]) for each in report["findings"]} == {
        ("button-name", "violation"),
        ("color-contrast", "violation"),
        ("failed-resource", "violation"),
        ("heading-order", "advice"),
        ("horizontal-overflow", "violation"),
        ("image-alt", "violation"),
        ("label", "violation"),
        ("meta-viewport", "violation"),
        ("select-name", "violation"),
        ("tabindex", "advice"),
        ("uncaught-error", "violation"),
    }
    finding = report["findings"][0]
    for value, fields in (
        (
            report,
            "schema run_id complete notes pages coverage findings resolved dismissed withdrawn",
        ),
        (report["pages"][0], "url final_url status reviewed reason"),
        (report["coverage"][0], "eval url viewport state outcome reason partial"),
        (finding, "id aliases rule title description domain basis verdict severity effort"),
        (finding, "priority priority_reason confidence history wcag fix labels places"),
        (finding["places"][0], "id rule eval wcag basis history url viewport viewports state"),
        (finding["places"][0], "selector snippet detail fix evidence"),
    ):
        assert set(fields.split()) <= set(value)
    for place in (place for each in report["findings"] for place in each["places"]):
        assert place["url"] in [each["url"] for each in report["pages"]]
        assert Path(place["evidence"][0]).read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_the_demos_mended_twin_has_no_violation():
    done = run("review", str(MENDED_SHOP), "--preset", "deep-dive", "--fail-on", "P3")
    assert done.returncode == 0
    assert "PASSING at P3" in done.stdout
    assert "4 of 4 pages reviewed" in done.stdout


@pytest.mark.slow
def test_fail_on_sets_the_bar_and_history_shows_the_trend(site, workspace):
    site.routes["/"] = page('<p style="color:#aaa">Faint</p><h4>Advice</h4>')
    assert run("review", site.url, *QUICK).returncode == 1
    assert (
        run("review", site.url, *QUICK, "--fail-on", "p0", "--output", "out/r.md").returncode == 0
    )
    assert "### P1: Text is too faint" in (workspace / "out/r.md").read_text(encoding="utf-8")
    site.routes["/"] = page("<h4>Advice</h4>")
    assert run("review", site.url, *QUICK, "--fail-on", "P3").returncode == 0

    assert "2 → 1 over 3 complete runs" in run("history").stdout
    runs = json.loads(run("history", "--format", "json").stdout)["runs"]
    assert [(each["new"], each["resolved"]) for each in runs] == [(2, 0), (0, 0), (0, 1)]


@pytest.mark.slow
def test_history_is_in_order_of_time_and_says_how_its_runs_differ(site):
    site.routes["/"] = page("<h1>Plants</h1>")
    for more in ((), ("--skip", "overflow"), ()):
        run("review", site.url, *QUICK, *more)
    shown = run("history").stdout
    assert re.findall(r"\d\d:\d\d +\[(\d)\]", shown) == ["1", "2", "1"]
    assert [line for line in shown.splitlines() if line.startswith("[")] == [
        f"[1] quick-scan of {site.url}",
        f"[2] quick-scan of {site.url}, without overflow",
    ]


@pytest.mark.slow
def test_incomplete_wins_over_failing_and_the_report_is_still_written(site, workspace):
    site.routes["/"] = page("<button></button>")
    done = run("review", site.url, f"{site.url}/gone", *QUICK, "--output", "report.json")
    report = json.loads((workspace / "report.json").read_text())
    assert done.returncode == 3
    assert "/gone was not reviewed. The server answered 404" in done.stderr
    assert (report["complete"], len(report["findings"]), report["pages"][1]["status"]) == (
        False,
        1,
        404,
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["review"], "nothing to review"),
        (["review", "nope.html"], "no file or folder"),
        (["review", "--demo", "--preset", "fast"], "There is no preset"),
        (["review", "--demo", "--fail-on", "P9"], "P9"),
        (["review", "--demo", "--project", "nowhere"], "no folder nowhere"),
        (["review", "--demo", "--output", ".evals"], "names the folder"),
        (["review", "--demo", "--format=json", "--output=a", "--output=b"], "one --output"),
        (["reveiw"], "No such command"),
        (["issues", "--repo", "a/b"], "no finished run"),
        (["tui", "--demo"], "needs a terminal"),
        ([], "needs a terminal"),
    ],
)
def test_bad_usage_exits_2_with_the_reason_on_stderr(arguments, message):
    done = run(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.mark.slow
def test_a_missing_browser_is_explained_by_review_and_by_doctor(monkeypatch):
    assert run("doctor").returncode == 0
    monkeypatch.setenv("AGENTIC_EVALS_BROWSER", "/no/such/browser")
    for done in (run("review", "--demo"), run("doctor")):
        assert done.returncode == 3
        assert "not an executable" in done.stdout + done.stderr


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="It sends a POSIX signal.")
def test_ctrl_c_still_reports_what_was_done(site):
    site.routes.update({"/": page("<button></button>"), "/slow": lambda handler: handler.hang()})
    command = [COMMAND, "review", site.url, f"{site.url}/slow", *QUICK, "--format", "json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, text=True, start_new_session=True) as process:
        assert "[1/2]" in process.stderr.readline()
        os.killpg(process.pid, signal.SIGINT)
        output, errors = process.communicate()
    assert process.returncode == 3
    assert "Traceback" not in errors
    assert [each["reviewed"] for each in json.loads(output)["pages"]] == [True, False]


def test_help_imports_none_of_the_heavy_libraries():
    loaded = loaded_with("agentic_evals_tui.wizard_command")
    assert not {"textual", "playwright", "github", "pydantic", "PIL"} & loaded
