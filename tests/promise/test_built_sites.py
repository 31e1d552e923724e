"""A folder is reviewed as its host would serve it, and a sitemap is known by its content."""

import gzip

import pytest
import requests

from agentic_evals.browser.folder_server import serve
from tests.support.markup import UNNAMED, rules_in
from tests.support.project import write
from tests.support.server import page

AS_PAGE = {"Accept": "text/html"}


@pytest.mark.parametrize("base", ["", "/shop"])
async def test_a_single_page_app_is_served_where_its_router_expects(gate, workspace, base):
    shell = page(f'<div id="app"></div><script src="{base}/assets/app.js"></script>')
    views = {f"{base}/": f'<a href="{base}/teams">Teams</a>', f"{base}/teams": UNNAMED}
    write(
        workspace,
        {
            "dist/index.html": shell.replace("<h1>Test</h1>", ""),
            "dist/assets/app.js": f"app.innerHTML = {views}[location.pathname] ?? '<img>'",
        },
    )
    report = await gate.review("dist", crawl=True)
    assert (rules_in(report), report.pages_reviewed, report.gaps()) == (["button-name"], 2, [])


def test_only_a_shell_stands_in_and_only_for_pages(workspace):
    write(
        workspace,
        {
            "index.html": page("<script></script>"),
            "about.html": "About",
            "guide/index.html": "Guide",
        },
    )
    with serve(str(workspace)) as origin:
        assert requests.get(f"{origin}/about").text == "About"
        assert requests.get(f"{origin}/guide").url == f"{origin}/guide/"
        assert requests.get(f"{origin}/missing", headers=AS_PAGE).status_code == 404
    write(workspace, {"index.html": '<div id="root"></div><script></script>'})
    with serve(str(workspace)) as origin:
        assert requests.get(f"{origin}/orders/1", headers=AS_PAGE).status_code == 200
        assert requests.get(f"{origin}/api/orders").status_code == 404
        assert requests.get(f"{origin}/missing.js", headers=AS_PAGE).status_code == 404


@pytest.mark.parametrize(
    "stub",
    [
        '<meta http-equiv="Refresh" content="0; URL=https://shop.example/">',
        '<script>window.location.replace("/" + location.hash)</script><a href="/">Moved</a>',
    ],
)
async def test_a_redirect_stub_is_left_out_with_a_note(gate, workspace, stub):
    write(workspace, {"dist/index.html": page(""), "dist/old/index.html": stub})
    report = await gate.review("dist")
    assert [each.url for each in report.pages] == ["dist/index.html"]
    assert report.notes == ("Left out, as they only redirect: dist/old/index.html.",)


@pytest.mark.parametrize("kind", ["application/xml", "text/html", "a file"])
async def test_a_sitemap_is_known_by_its_content(gate, site, workspace, kind):
    sitemap = f'<?xml version="1.0"?><urlset><url><loc>{site.url}/a</loc></url></urlset>'
    site.routes |= {"/a": page(UNNAMED), "/list.php": lambda each: each.reply(sitemap, kind=kind)}
    (workspace / "pages.gz").write_bytes(gzip.compress(sitemap.encode()))
    report = await gate.review("pages.gz" if kind == "a file" else f"{site.url}/list.php")
    assert [each.url for each in report.pages] == [f"{site.url}/a"]
    assert rules_in(report) == ["button-name"]
