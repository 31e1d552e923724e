import json
import random
import subprocess
from urllib.parse import urlsplit

import pytest
from PIL import Image

from agentic_evals.model.access import BrowserState
from agentic_evals.model.errors import BadInput
from agentic_evals.project.root import open_project
from agentic_evals.services.gate import gate
from agentic_evals.store import logins
from tests.support.command import run
from tests.support.component_apps import component_app
from tests.support.markup import UNNAMED, answer, faint
from tests.support.project import PYTHON, commit_all, git, snapshot, write
from tests.support.routes_app import (
    FAULTS,
    SLOT,
    break_at_random,
    replace_in,
    route,
    routes_app,
    routes_using,
    violations,
)
from tests.support.server import free_port, page

STYLED = '<link rel="stylesheet" href="style.css">'
IMAGE = '<img src="data:," width="9" height="9">'


@pytest.fixture
def shop(workspace):
    write(
        workspace,
        {
            ".evals/config.json": {"viewports": "800x600"},
            "site/index.html": page(f"<p>Welcome</p>{faint('Old')}", STYLED),
            "site/about.html": page(f"<p>About us</p>{UNNAMED}", STYLED),
            "site/plain.html": page("<p>No style</p>"),
            "site/style.css": "p { color: #111 }",
        },
    )
    commit_all(workspace)
    git(workspace, "switch", "--quiet", "--create", "change")
    return workspace / "site"


def new_rules(report):
    return sorted(finding.rule for finding in report.baseline.only("new", report.findings))


def outcome(report):
    return gate(report, report.findings, "P1").outcome


def reviewed(report):
    return sorted(page.url.removeprefix("site/") for page in report.pages)


async def test_only_what_the_branch_introduced_fails_and_the_rest_is_left_out(shop, review):
    whole = await review("site")
    replace_in(shop / "about.html", UNNAMED, IMAGE)
    report = await review("site", since="main")
    assert (reviewed(report), new_rules(report)) == (["about.html"], ["image-alt"])
    assert report.left_out == ("site/index.html", "site/plain.html")
    assert [finding.rule for finding in report.baseline.fixed_findings] == ["button-name"]
    assert [finding.rule for finding in report.resolved] == ["button-name"]
    assert (outcome(whole), outcome(report)) == ("failing", "failing")
    assert not any("0 places" in remark for remark in report.remarks())

    replace_in(shop / "about.html", IMAGE, UNNAMED + "<p>More</p>")
    assert outcome(await review("site", since="main")) == "passing"


async def test_with_no_stored_run_the_commit_is_checked_out_once(shop, review, workspace, tmp_path):
    replace_in(shop / "style.css", "#111", "#bbb")
    git(workspace, "commit", "--quiet", "--all", "--message=Paler")
    before = snapshot(workspace)
    for _ in range(2):
        report = await review("site", since="main")
        assert reviewed(report) == ["about.html", "index.html"]
        places = report.baseline.only("new", report.findings)[0].places
        assert sorted(place.snippet for place in places) == ["<p>About us</p>", "<p>Welcome</p>"]
    assert len(list(tmp_path.glob("home/apps/*/references/sessions/*"))) == 1
    assert snapshot(workspace) == before


async def test_a_run_of_edited_files_does_not_stand_for_its_commit(shop, review):
    replace_in(shop / "plain.html", "</main>", IMAGE + "</main>")
    await review("site")
    assert new_rules(await review("site", since="main")) == ["image-alt"]


async def test_later_commits_on_the_base_branch_are_not_held_against_this_one(
    shop, review, workspace
):
    git(workspace, "switch", "--quiet", "main")
    replace_in(shop / "about.html", UNNAMED, "")
    git(workspace, "commit", "--quiet", "--all", "--message=Mend")
    git(workspace, "switch", "--quiet", "change")
    write(workspace, {"review.json": {"schema": 1}, "out.log": "A log"})
    report = await review("site", since="main")
    assert (report.pages, len(report.left_out), outcome(report)) == ((), 3, "passing")


async def test_a_new_page_fails_only_on_faults_that_no_page_had(shop, review):
    await review("site")
    write(shop, {"team.html": page(f"<p>Team</p>{UNNAMED}{IMAGE}", STYLED)})
    report = await review("site", since="main")
    assert (reviewed(report), new_rules(report)) == (["team.html"], ["image-alt"])


async def test_a_change_of_looks_is_shown_and_is_no_fault(shop, review, tmp_path):
    await review("site")
    replace_in(shop / "plain.html", "<p>", '<p style="background: gold">')
    replace_in(shop / "about.html", "<p>", "<!-- A remark --><p>")
    report = await review("site", since="main")
    [change] = report.baseline.visual_changes
    assert (change.component, change.what, change.url) == ("p", "restyled", "site/plain.html")
    [folder] = tmp_path.glob(f"home/apps/*/sessions/{report.run_id}")
    colours = [
        {colour for _, colour in Image.open(folder / name).getcolors(10**6)}
        for name in (change.before, change.after)
    ]
    assert [(255, 215, 0) in own for own in colours] == [False, True]
    assert outcome(report) == "passing"


async def test_other_data_the_clock_and_chance_change_no_looks(workspace, site, review):
    script = """<p id="total"></p><p id="now"></p><p id="luck"></p><script>
        fetch("/api/total").then((r) => r.json()).then((n) => (total.textContent = n));
        now.textContent = new Date().toISOString().slice(0, 15);
        luck.textContent = Math.random()</script>"""
    site.routes |= {"/": page(f"<h2>Sales</h2>{script}"), "/api/total": answer(1)}
    write(workspace, {"app.py": "", ".evals/config.json": {"viewports": "800x600"}})
    commit_all(workspace)
    await review(site.url)
    write(workspace, {"app.py": "# changed"})
    site.routes["/api/total"] = answer(2_000_000)
    report = await review(site.url, since="main")
    assert "not known which pages use app.py" in report.notes[0]
    assert (report.baseline.visual_changes, report.baseline.notes) == ((), ())

    site.routes["/"] = page(f"<h2>Turnover</h2>{script}")
    report = await review(site.url, since="main")
    assert [(c.component, c.what) for c in report.baseline.visual_changes] == [
        ("h2", "other words")
    ]


async def test_data_with_a_secret_is_not_stored(workspace, site, review, tmp_path):
    site.routes["/"] = page('<script>fetch("/api/me").then((r) => r.json())</script>')
    site.routes["/api/me"] = answer({"token": {"value": "hunter2-opaque"}})
    write(workspace, {"app.py": ""})
    commit_all(workspace)
    await review(site.url)
    stored = [path.read_bytes() for path in tmp_path.glob("home/**/*.json")]
    assert any(b'"shapes"' in data for data in stored)
    assert not any(b"hunter2" in data for data in stored)


async def test_the_earlier_commit_gets_the_saved_login_on_its_own_port(workspace, review):
    port = free_port()
    url, shown = f"http://127.0.0.1:{port}", json.dumps(UNNAMED)
    script = f"<script>if (localStorage.user) document.write({shown})</script>"
    server = {"command": f"{PYTHON} -m http.server {port} --bind 127.0.0.1", "url": url}
    write(workspace, {".evals/config.json": {"server": server}, "index.html": page(script)})
    commit_all(workspace)
    stored = {"origin": url, "localStorage": [{"name": "user", "value": "Dana"}]}
    logins.save(open_project().app, url, BrowserState(origins=[stored]))
    write(workspace, {"index.html": page(script + IMAGE)})
    report = await review(since="main", trust=True)
    assert (len(report.baseline.accepted), new_rules(report)) == (1, ["image-alt"])


@pytest.mark.slow
async def test_a_fault_that_an_upgraded_package_brings_is_new(workspace, review):
    def use(version, markup):
        kit = {"package.json": {"name": "kit", "version": version}}
        kit["kit.js"] = f"document.write({json.dumps(markup)})"
        write(workspace / "packed" / version, kit)
        for command in (
            ["pack", f"./packed/{version}"],
            ["install", "--offline", f"./kit-{version}.tgz"],
        ):
            subprocess.run(["npm", *command], check=True, capture_output=True)

    port = free_port()
    server = {"command": f"{PYTHON} -m http.server {port} -b 127.0.0.1", "url": f"127.0.0.1:{port}"}
    files = {
        ".evals/config.json": {"server": server},
        ".gitignore": "node_modules",
        "package.json": {},
    }
    write(
        workspace, files | {"index.html": page('<script src="node_modules/kit/kit.js"></script>')}
    )
    use("1.0.0", "<p>Fine</p>")
    commit_all(workspace)
    use("2.0.0", UNNAMED)
    report = await review(since="main", trust=True)
    assert (report.complete, new_rules(report)) == (True, ["button-name"])


async def test_a_commit_that_cannot_be_served_is_no_pass(workspace, review):
    port = free_port()
    server = {"command": f"{PYTHON} serve.py {port} -b 127.0.0.1", "url": f"127.0.0.1:{port}"}
    write(workspace, {".evals/config.json": {"server": server}, "index.html": page("")})
    commit_all(workspace)
    write(
        workspace, {"serve.py": "import runpy; runpy.run_module('http.server', None, '__main__')"}
    )
    report = await review(since="main", trust=True)
    assert (outcome(report), report.pages_reviewed) == ("incomplete", 1)
    assert "main could not be served" in report.gaps()[0]


def test_what_cannot_be_compared_is_refused_with_its_remedy(shop, start, workspace):
    write(workspace, {".gitignore": "dist", "dist/index.html": page("")})
    for target, options, remedy in (
        ("site", {"since": "mian"}, "fetch-depth: 0"),
        ("site", {"since": "--output=x"}, "knows no commit"),
        ("site", {"since": "main", "new_only": True}, "neither --new-only"),
        ("localhost:9", {"since": "main"}, 'Set "server"'),
        ("dist", {"since": "main"}, "nothing here can serve"),
    ):
        with pytest.raises(BadInput, match=remedy):
            start(target, **options)


def command(*arguments):
    done = run("review", "--trust", "--format", "json", *arguments)
    return done.returncode, json.loads(done.stdout)


def paths(pages):
    return {urlsplit(page["url"]).path or "/" for page in pages}


@pytest.mark.slow
def test_in_a_react_app_a_change_reaches_the_routes_that_run_it(workspace):
    routes_app(workspace, 5, viewports="800x600", preset="quick-scan")
    replace_in(workspace / "src/pages/Page2.jsx", SLOT, FAULTS["image-alt"])
    code, report = command("--since", "main")
    assert (code, paths(report["pages"]), len(report["since"]["left_out"])) == (1, {route(2)}, 4)
    [new] = [p for f in report["findings"] for p in f["places"] if p["baseline"] == "new"]
    assert (new["rule"], new["source"]["file"]) == ("image-alt", "src/pages/Page2.jsx")
    assert [change["component"] for change in report["since"]["visual_changes"]] == ["Page2"]

    git(workspace, "checkout", ".")
    replace_in(workspace / "src/parts/Card.jsx", "p-2", "p-6")
    code, report = command("--since", "main")
    assert (code, paths(report["pages"])) == (0, routes_using("Card", 5))
    [change] = report["since"]["visual_changes"]
    assert (change["component"], change["what"], len(change["urls"])) == ("Card", "resized", 2)


@pytest.mark.slow
def test_random_edits_bring_no_fault_that_only_the_whole_review_sees(workspace):
    routes_app(workspace, 4, viewports="800x600")
    checks = ("--eval", "axe", "--eval", "revealed")
    old, dice = violations(command(*checks)[1]), random.Random(26)
    for _ in range(3):
        name = break_at_random(workspace, 4, dice)
        narrow, whole = command(*checks, "--since", "main")[1], command(*checks)[1]
        assert violations(narrow, "new") == violations(whole) - old != set(), name
        git(workspace, "checkout", ".")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("app", "shown"), [("vue", "ProductCard.vue"), ("svelte", "TrailCard.svelte")]
)
async def test_vue_and_svelte_components_count_as_used_only_once_rendered(
    workspace, start, app, shown
):
    component_app(workspace, app)
    write(workspace, {f"src/Spare.{app}": "<template><p>Spare</p></template>"})
    [main] = workspace.glob("src/main.*")
    main.write_text(f'import "./Spare.{app}";\n{main.read_text()}')
    wizard = start(evals=("overflow",), trust=True)
    await wizard.run(lambda _: None)
    usage = wizard.results()[0].usage
    assert f"/src/Spare.{app}" in usage.idle
    assert any(path.endswith(shown) for path in usage.loaded - usage.idle)
