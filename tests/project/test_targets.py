import subprocess

import pytest

from agentic_evals.model.errors import BadInput
from agentic_evals.project.root import open_project
from agentic_evals.project.targets import pages_of


def pages(target):
    project = open_project()
    return pages_of(target, project, project.folder)


@pytest.mark.parametrize(
    ("target", "address", "site"),
    [
        ("localhost:3000", "http://localhost:3000", "app"),
        (":5173/cart", "http://localhost:5173/cart", "app"),
        ("[::1]:8000", "http://[::1]:8000", "app"),
        ("shop.example/a", "https://shop.example/a", "shop.example"),
        ("web:8080", "http://web:8080", "web:8080"),
    ],
)
def test_an_address_needs_no_scheme(target, address, site):
    [page] = pages(target)
    assert (page.url, page.address, page.site) == (target, address, site)


def test_an_alias_host_shares_the_history_of_loopback(workspace):
    (workspace / ".evals/config.json").write_text('{"aliases": ["https://staging.example"]}')
    assert pages("staging.example")[0].site == pages("localhost:1")[0].site


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("missing.html", "There is no file or folder"),
        ("dist", "There is no file or folder"),
        ("ftp://shop.example", "not an http or https address"),
        ("http://localhost:99999", "not a valid URL"),
        (".evals", "There is no HTML file"),
    ],
)
def test_a_wrong_target_is_explained(target, message):
    with pytest.raises(BadInput, match=message):
        pages(target)


def test_credentials_in_a_url_are_refused_without_being_repeated():
    with pytest.raises(BadInput) as raised:
        pages("http://me:hunter2@localhost")
    assert "hunter2" not in str(raised.value)


def test_a_folder_gives_its_pages_with_the_index_first(workspace):
    for name in ("about.html", "index.html", "a b/c.html", "node_modules/x.html", ".git/y.html"):
        (workspace / "site" / name).parent.mkdir(parents=True, exist_ok=True)
        (workspace / "site" / name).touch()
    assert [page.address for page in pages("site/")] == [
        "/index.html",
        "/about.html",
        "/a%20b/c.html",
    ]


def test_a_file_is_served_from_the_folder_that_holds_its_assets(workspace):
    (workspace / "site/pages").mkdir(parents=True)
    (workspace / "site/main.css").touch()
    (workspace / "site/pages/a.html").write_text('<link href="../main.css">')
    [page] = pages("site/pages/a.html")
    assert (page.folder, page.address) == (str(workspace / "site"), "/pages/a.html")


def test_the_app_is_named_by_config_else_remote_else_folder(workspace):
    assert open_project().app == str(workspace)
    subprocess.run(["git", "init", "-q"], check=True)
    remote = "https://me:secret@github.com/Acme/shop.git"
    subprocess.run(["git", "remote", "add", "origin", remote], check=True)
    assert open_project().app == "github.com/acme/shop"
    (workspace / ".evals/config.json").write_text('{"name": "Shop"}')
    assert open_project().app == "Shop"
