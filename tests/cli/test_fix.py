import json
import shutil
import subprocess
from pathlib import Path

import pytest

import agentic_evals
from tests.support.command import run
from tests.support.github import REPOSITORY
from tests.support.project import commit_all, git, push_to_github, snapshot, write
from tests.support.server import Site, free_port, page

pytestmark = pytest.mark.slow

DEMO = Path(agentic_evals.__file__).parent / "demo"
PACKAGES = Path(__file__).parents[1] / "sites" / "node_modules"
FAINT = page('\n<p class="note">Faint</p>\n', '<link rel="stylesheet" href="site.css">')
SITE = {"index.html": FAINT, "site.css": ".note {\n  color: #aaa;\n}\n"}


def reviewed(*arguments):
    return json.loads(run("review", *arguments, "--format", "json").stdout)


def fixed(*arguments, code=0):
    done = run("fix", *arguments, "--format", "json")
    assert done.returncode == code, done.stdout + done.stderr
    return json.loads(done.stdout)


def places(report):
    return {place["id"] for finding in report["findings"] for place in finding["places"]}


def results(reply):
    return [each["result"] for each in reply["outcomes"]]


def test_the_demo_is_mended_in_a_pull_request_and_the_users_work_is_untouched(
    workspace, tmp_path, github
):
    shutil.copytree(DEMO, workspace, dirs_exist_ok=True)
    commit_all(workspace)
    bare = push_to_github(workspace, REPOSITORY)
    styles = (workspace / "style.css").read_text().replace("  --muted", "  --mine: 1;\n  --muted")
    write(workspace, {"style.css": styles, "staged.txt": "Mine", "notes.txt": "Mine too"})
    git(workspace, "add", "staged.txt")
    evals = ("axe", "focus-indicator", "page-weight")
    review = ("index.html", "checkout.html", *(f"--eval={each}" for each in evals))
    before, own = reviewed(*review), snapshot(workspace)
    contrast = next(each for each in before["findings"] if each["rule"] == "color-contrast")
    run("issues", contrast["id"], "--yes")

    preview = run("fix")
    assert "--muted: #9aa3af (2.52:1) → --muted: #" in preview.stdout
    assert "Add --yes to push 8 fixes" in preview.stdout
    assert (git(workspace, "branch", "--list", "agentic*"), github.pulls) == ("", [])
    github.mishaps = [(502, True)]
    reply = fixed("--yes")
    assert results(reply) == ["created", "created"]
    assert results(fixed("--yes")) == ["skipped", "skipped"]

    mended = [each for each in reply["fixes"] if each["included"]]
    rules = {"color-contrast", "focus-invisible", "meta-viewport", "tabindex", "image-unsized"}
    assert {each["rule"] for each in mended} == rules | {"label"}
    assert snapshot(workspace) == own
    (pull,), branch = github.pulls, reply["destination"]["name"]
    assert (pull["head"]["label"], pull["base"]["ref"]) == (f"acme:{branch}", "main")
    assert "Addresses #1." in pull["body"]
    assert "--mine" not in git(bare, "diff", "main", branch)
    assert len(git(bare, "log", "--oneline", f"main..{branch}").splitlines()) == 8

    git(tmp_path, "clone", "--quiet", "--branch", branch, bare, "clone")
    targets = (str(tmp_path / "clone" / each) for each in review[:2])
    after = reviewed(*targets, *review[2:], "--project", str(tmp_path / "clone"))
    gone = {each["finding_id"] for each in mended}
    assert {f["id"] for f in after["findings"]} == {f["id"] for f in before["findings"]} - gone
    assert places(after) < places(before)
    assert reply["after"] == {"findings": len(after["findings"]), "places": len(places(after))}


def test_with_no_git_it_writes_a_patch_that_keeps_every_other_byte(workspace):
    write(workspace, SITE)
    styles = b"/* caf\xe9 */\r\n.note {\r\n  color: #aaa }"
    (workspace / "site.css").write_bytes(styles)
    reviewed("index.html", "--eval", "axe")
    (outcome,) = fixed("--yes")["outcomes"]
    assert (workspace / "site.css").read_bytes() == styles
    subprocess.run(["git", "apply", outcome["link"]], check=True)
    assert (workspace / "site.css").read_bytes() == styles.replace(b"#aaa", b"#767676")


def test_commits_that_are_not_pushed_are_not_published(workspace, github):
    write(workspace, SITE)
    commit_all(workspace)
    bare = push_to_github(workspace, REPOSITORY)
    git(workspace, "commit", "--quiet", "--allow-empty", "--message=Private")
    reviewed("index.html", "--eval", "axe")
    reply = fixed("--yes", code=3)
    assert results(reply) == ["created", "failed"]
    assert "Push it first" in reply["outcomes"][1]["note"]
    assert git(bare, "branch", "--format=%(refname:short)") == "main"
    git(workspace, "reset", "--quiet", "HEAD~")
    again = fixed("--yes")
    assert results(again) == ["created", "created"]
    assert "Private" not in git(bare, "log", "--all")


def test_a_line_that_is_not_committed_stays_off_the_branch(workspace):
    write(workspace, SITE)
    commit_all(workspace)
    write(workspace, {"site.css": SITE["site.css"].replace("#aaa", "#bbb")})
    reviewed("index.html", "--eval", "axe")
    reply = fixed("--yes")
    assert "Line 2 of site.css is not committed" in reply["fixes"][0]["reason"]
    assert reply["outcomes"] == []


def test_what_cannot_be_served_is_unverified_and_left_out(workspace, site):
    write(workspace, SITE)
    commit_all(workspace)
    site.routes["/"] = FAINT.replace('<link rel="stylesheet" href="site.css">', "")
    site.routes["/"] += f"<style>{SITE['site.css']}</style>"
    reviewed(site.url, "--eval", "axe")
    reply = fixed("--yes", code=3)
    assert (reply["fixes"][0]["standing"], reply["outcomes"]) == ("unverified", [])
    assert '"server"' in reply["fixes"][0]["reason"]
    branch = fixed("--yes", "--unverified")["destination"]["name"]
    assert "Not verified" in git(workspace, "log", "-1", branch)
    assert "#767676" in git(workspace, "show", f"{branch}:site.css")


@pytest.mark.parametrize("is_running", [False, True])
def test_a_react_app_is_verified_by_its_dev_server_with_its_dependencies(workspace, is_running):
    port = free_port()
    command = (
        "esbuild src/app.jsx --bundle --jsx=automatic --sourcemap --outdir=www --servedir=www "
        f"--watch=forever --serve=127.0.0.1:{port}"
    )
    head = '<link rel="stylesheet" href="app.css"><script defer src="app.js"></script>'
    app = """import { createRoot } from "react-dom/client";
import "./theme.css";
createRoot(document.getElementById("root")).render(
  <p className="note">
    <button onClick={() => alert("a > b")} tabIndex={2}>Send the order</button> Faint words
  </p>,
);
"""
    files = {
        ".gitignore": "node_modules",
        ".evals/config.json": {"server": {"command": command, "url": f"127.0.0.1:{port}"}},
        "www/index.html": page('<div id="root"></div>', head),
        "src/app.jsx": app,
        "src/theme.css": "\n.note {\n  color: rgb(170 170 170);\n}\n",
    }
    write(workspace, files)
    for name in ("esbuild", "@esbuild", "react", "react-dom", "scheduler", ".bin"):
        shutil.copytree(PACKAGES / name, workspace / "node_modules" / name, symlinks=True)
    commit_all(workspace)
    report = reviewed(f"127.0.0.1:{port}", "--eval", "axe", "--trust")
    found = [each["places"][0]["source"] for each in report["findings"]]
    assert [(s["file"], s["line"], s["guess"]) for s in found] == [
        ("src/theme.css", 3, False),
        ("src/app.jsx", 5, False),
    ]
    if is_running:
        with Site(port=port) as users_own:
            reply = fixed("--yes")
            assert not users_own.requests
    else:
        reply = fixed("--yes")
    assert [each["standing"] for each in reply["fixes"]] == ["verified", "verified"]
    assert '<button onClick={() => alert("a > b")}>' in git(
        workspace, "show", f"{reply['destination']['name']}:src/app.jsx"
    )


@pytest.mark.usefixtures("tools")
def test_the_linters_own_fixes_are_made_for_the_chosen_findings_only(workspace):
    files = {
        "eslint.config.mjs": 'export default [{ rules: { "no-var": 2, yoda: 2 } }];\n',
        ".stylelintrc.json": {"rules": {"length-zero-no-unit": True}},
        ".prettierrc": "{}\n",
        "a.js": "var a = 1;\nexport const b  = 1 === a;\n",
        "a.css": "a {\n  margin: 0px;\n}\n",
    }
    write(workspace, files)
    commit_all(workspace)
    report = reviewed("--eval=eslint", "--eval=stylelint", "--eval=prettier", "--trust")
    ids = [each["id"] for each in report["findings"] if each["rule"] != "eslint/yoda"]
    reply = fixed(*ids, "--yes")
    assert {each["standing"] for each in reply["fixes"]} == {"verified"}
    show = (git(workspace, "show", f"{reply['destination']['name']}:a.{x}") for x in ("js", "css"))
    assert list(show) == ["let a = 1;\nexport const b = 1 === a;", "a {\n  margin: 0;\n}"]


def test_a_site_from_elsewhere_is_refused_with_the_remedy(tmp_path):
    write(tmp_path / "other", SITE)
    reviewed(str(tmp_path / "other"), "--eval", "axe")
    done = run("fix")
    assert (done.returncode, "from within its project" in done.stderr) == (2, True)
