"""A React app with a cookie login, through the installed command."""

import json
import os
import stat
from pathlib import Path

import pytest

from tests.support.command import run
from tests.support.orders_app import CUSTOMER, NEW_ORDER, PASSWORD, SIGN_IN
from tests.support.project import write

KEY = "k9-staging-4f7a1c22"
QUICK = ("--eval", "axe", "--format", "json")


def stored():
    home = Path(os.environ["AGENTIC_EVALS_HOME"])
    return b"".join(path.read_bytes() for path in home.glob("apps/**/*.*") if path.is_file())


@pytest.fixture
def flows(workspace, monkeypatch):
    monkeypatch.setenv("ORDERS_PASSWORD", PASSWORD)
    write(workspace, {".evals/flows/sign-in.json": SIGN_IN, ".evals/flows/order.json": NEW_ORDER})


@pytest.mark.slow
def test_it_is_signed_into_crawled_and_reviewed_with_no_harm_and_no_leak(app, workspace, flows):
    config = {
        "targets": [app.url],
        "viewports": ["1280x800"],
        "login": {"flow": "sign-in"},
        "crawl": {"enabled": True, "samples": 1},
        "mask": [".customer"],
    }
    write(workspace, {".evals/config.json": config})
    done = run(
        *("review", "--preset", "deep-dive", "--trust", "--header", f"X-Staging: {KEY}"),
        *("--format", "json"),
    )
    report = json.loads(done.stdout)
    assert (done.returncode, report["complete"]) == (1, True), done.stderr
    assert [page["url"].removeprefix(app.url) for page in report["pages"]] == [
        *("", "/orders", "/calendar/2026-12", "/account", "/orders/1"),
        *("flow:order/dialog", "flow:order/end"),
    ]
    violations = {f["rule"]: f for f in report["findings"] if f["verdict"] == "violation"}
    assert violations.keys() == {"button-name", "label", "title-unchanged", "failure-not-shown"}
    assert len({place["url"] for place in violations["button-name"]["places"]}) == 6
    assert "dialog" in {place["state"] for place in violations["label"]["places"]}

    assert app.harm == []
    assert app.writes == ["/api/login"]
    assert {headers.get("x-staging") for _, _, headers in app.requests} == {KEY}
    assert {path for _, path, _ in app.elsewhere.requests} == {"/avatar.svg", "/badge.svg"}
    assert KEY not in str(app.elsewhere.requests)
    written = stored() + (done.stdout + done.stderr).encode()
    for secret in (KEY, PASSWORD, *app.sessions, *CUSTOMER.split()):
        assert secret.encode() not in written


@pytest.mark.slow
def test_an_expired_login_is_incomplete_and_resolves_nothing(app):
    review = (
        "review",
        app.url,
        f"{app.url}/orders",
        *QUICK,
        "--cookie",
        f"session={app.session()}",
    )
    assert run(*review).returncode == 1
    assert app.elsewhere.requests
    assert "session=" not in str(app.elsewhere.requests)
    sessions, app.sessions = app.sessions, set()
    expired = run(*review)
    report = json.loads(expired.stdout)
    assert (expired.returncode, report["findings"], report["resolved"]) == (3, [], [])
    assert [(page["reviewed"], page["needs_login"]) for page in report["pages"]] == [
        (False, True)
    ] * 2
    assert expired.stderr.count("The login has expired") == 1
    app.sessions = sessions
    assert {each["history"] for each in json.loads(run(*review).stdout)["findings"]} == {
        "persistent"
    }


@pytest.mark.slow
def test_a_saved_login_is_private_used_and_forgotten(app, workspace, flows):
    assert "agentic-evals login" in run("review", f"{app.url}/orders", *QUICK).stderr
    assert run("login", app.url, "--flow", "sign-in").returncode == 3
    assert run("login", app.url, "--flow", "sign-in", "--trust").returncode == 0
    (saved,) = Path(os.environ["AGENTIC_EVALS_HOME"]).glob("logins/*.json")
    assert stat.S_IMODE(saved.stat().st_mode) == 0o600
    assert run("review", f"{app.url}/orders", *QUICK).returncode == 1
    state = workspace / "state.json"
    state.write_bytes(saved.read_bytes())
    run("login", app.url, "--forget")
    assert run("review", f"{app.url}/orders", *QUICK).returncode == 3
    assert run("review", f"{app.url}/orders", *QUICK, "--storage-state", state).returncode == 1
    refused = run("verify")
    assert (refused.returncode, "--storage-state" in refused.stderr) == (2, True)
    assert "still-failing" in run("verify", "--storage-state", state).stdout


@pytest.mark.slow
def test_a_login_that_fails_says_so_once_with_a_picture(app, workspace, flows, monkeypatch):
    write(workspace, {".evals/config.json": {"login": {"flow": "sign-in"}}})
    review = ("review", f"{app.url}/orders", f"{app.url}/account", *QUICK)
    assert "Not trusted: the flow sign-in" in run(*review).stderr
    assert app.requests == []
    monkeypatch.setenv("ORDERS_PASSWORD", "not-the-password-1")
    failed = run(*review, "--trust")
    assert (failed.returncode, failed.stderr.count("ended on the sign-in form")) == (3, 1)
    assert Path(failed.stderr.split("Its screenshot is ")[1].split("\n")[0]).is_file()
    monkeypatch.setenv("ORDERS_PASSWORD", "")
    unset = run(*review, "--trust")
    assert (unset.returncode, "needs ORDERS_PASSWORD" in unset.stderr) == (2, True)


@pytest.mark.slow
def test_an_error_boundary_is_not_reviewed(app):
    done = run("review", f"{app.url}/reports", *QUICK, "--cookie", f"session={app.session()}")
    assert done.returncode == 3
    assert 'It shows an error instead: "Something went wrong"' in done.stderr


@pytest.mark.slow
def test_lighthouse_is_signed_in_too(app, tools):
    done = run(
        *("review", f"{app.url}/orders", "--eval", "lighthouse", "--format", "json"),
        *("--cookie", f"session={app.session()}", "--header", f"X-Staging: {KEY}"),
    )
    report = json.loads(done.stdout)
    assert report["complete"], done.stderr
    assert report["lighthouse"][0]["scores"]["accessibility"] < 100
    assert {h.get("x-staging") for _, path, h in app.requests if "/api/" in path} == {KEY}
    assert KEY not in str(app.elsewhere.requests)
    assert "session=" not in str(app.elsewhere.requests)


@pytest.mark.parametrize(
    "flag",
    [
        ("--header", f"Bearer {KEY}"),
        ("--header", "X-Token: "),
        ("--header", f"X-Token: {KEY}\r\nHost: other"),
        ("--cookie", KEY),
        ("--basic-auth", KEY),
        ("--storage-state", "bad.json"),
        ("--browser-endpoint", KEY),
    ],
)
def test_a_wrong_credential_is_refused_without_being_repeated(flag, workspace):
    write(workspace, {"bad.json": f'{{"cookies": [{{"value": "{KEY}"}}]}}'})
    done = run("review", "localhost:1", *flag)
    assert done.returncode == 2
    assert KEY not in done.stderr
