import gzip

import pytest

from agentic_evals.model.errors import BadInput, Problem
from agentic_evals.model.plan import Options
from agentic_evals.model.routes import pattern_of
from agentic_evals.planning.discovery import robots
from agentic_evals.project import targets
from agentic_evals.project.root import open_project
from agentic_evals.services.wizard import Wizard
from tests.support.project import write
from tests.support.server import Site, page


def links(*addresses):
    return page("".join(f'<a href="{each}">Go</a>' for each in addresses))


def sitemap(*urls, root="urlset", entry="url"):
    entries = "".join(f"<{entry}><loc> {url} </loc></{entry}>" for url in urls)
    namespace = "http://www.sitemaps.org/schemas/sitemap/0.9"
    return f'<?xml version="1.0"?><{root} xmlns="{namespace}">{entries}</{root}>'


async def listed(*targets, **options):
    wizard = Wizard(open_project(), headless=True)
    wizard.prepare(Options(targets=targets, evals=("axe",), **options))
    await wizard.find_pages()
    return wizard.plan


def routes(plan):
    return [each.route for each in plan.pages]


async def test_a_crawl_lists_each_page_of_its_origin_once(site, workspace):
    write(workspace, {".evals/config.json": {"crawl": {"exclude": "/admin/*"}}})
    scripted = (
        "<script>setTimeout(() => document.querySelector('main').append("
        "Object.assign(document.createElement('a'), {href: '/late', text: 'Late'})), 100)</script>"
    )

    def redirect(to):
        return lambda handler: handler.reply("", 302, headers={"Location": to})

    with Site({"/": page("")}) as other:
        site.routes |= {
            "/": links(
                *("/a", "/a/", "/a#part", "/a?utm_source=x", "/old", "/gone", "/guide.pdf"),
                *(other.url, "mailto:a@example.test", "/admin", "/logout", "/leave", "/broken"),
                *("/app#/one", "/app#/two"),
            ),
            "/a": page(scripted),
            "/old": redirect("/a"),
            "/leave": redirect("/account/delete"),
            "/broken": lambda handler: handler.reply("", 500),
            **dict.fromkeys(("/late", "/app"), page("")),
        }
        plan = await listed(site.url, crawl=True)
        assert other.requests == []
    assert routes(plan) == ["/", "/a", "/broken", "/app#/one", "/app#/two", "/late"]
    assert not {"/logout", "/account/delete", "/admin", "/guide.pdf"} & set(site.requests)
    assert "signing out: /logout." in " ".join(plan.notes)


@pytest.mark.slow
async def test_a_crawl_samples_patterns_and_escapes_what_never_ends(site, workspace):
    write(workspace, {".evals/config.json": {"crawl": {"routes": "/blog/:slug", "depth": 4}}})

    class Endless(dict):
        def get(self, path):
            return lambda handler: handler.reply(self.body(handler.path))

        def body(self, path):
            if path == "/":
                starts = ("/calendar?month=2026-01", "/more/", "/word/a")
                return links(
                    *starts, *(f"/orders/{n}" for n in range(9)), "/blog/x", "/blog/y", "/blog/z"
                )
            if path.startswith("/calendar"):
                return links(f"{path[:-2]}{int(path[-2:]) + 1:02}")
            return links({"/more": "more/", "/word": f"{path}a"}.get(path[:5], "/"))

    site.routes = Endless()
    plan = await listed(site.url, crawl=True)
    assert sorted(routes(plan)) == [
        *("/", "/blog/:slug", "/blog/:slug", "/calendar?month=:id", "/calendar?month=:id"),
        *("/more", "/more/more", "/orders/:id", "/orders/:id"),
        *("/word/a", "/word/aa", "/word/aaa", "/word/aaaa"),
    ]
    short = await listed(site.url, crawl=True, max_pages=3)
    assert short.pages == plan.pages[:3]
    assert "The crawl stopped at 3 pages" in " ".join(short.notes)


@pytest.mark.slow
async def test_robots_txt_holds_except_on_loopback(site, monkeypatch):
    site.routes |= {
        "/": links("/private/a", "/open"),
        "/robots.txt": "User-agent: *\nDisallow: /private/",
        **dict.fromkeys(("/open", "/private/a"), page("")),
    }
    assert routes(await listed(site.url, crawl=True)) == ["/", "/private/a", "/open"]
    for module in (robots, targets):
        monkeypatch.setattr(module, "is_loopback", lambda _: False)
    plan = await listed(site.url, crawl=True)
    assert (routes(plan), plan.notes) == (["/", "/open"], ("robots.txt forbids: /private/a.",))
    site.routes["/robots.txt"] = lambda handler: handler.reply("", 503)
    plan = await listed(site.url, crawl=True)
    assert (routes(plan), "could not be read" in plan.page_gaps[0]) == (["/"], True)


async def test_a_file_is_crawled_where_it_lies(workspace):
    write(
        workspace, {"dist/index.html": links("b/c.html"), "dist/b/c.html": links("../index.html")}
    )
    plan = await listed("dist/index.html", crawl=True)
    assert [each.url for each in plan.pages] == ["dist/index.html", "dist/b/c.html"]


async def test_an_index_of_sitemaps_is_read_on_the_host_that_serves_it(site):
    names = (f"https://shop.example/{name}" for name in ("a.xml.gz", "b.xml", "sitemap.xml"))
    site.routes |= {
        "/sitemap.xml": sitemap(*names, root="sitemapindex", entry="sitemap"),
        "/a.xml.gz": gzip.compress(sitemap("https://shop.example/a?x=1&amp;y=2").encode()),
        "/b.xml": sitemap(f"{site.url}/b", f"{site.url}/b", f"{site.url}/c.pdf"),
    }
    plan = await listed(f"{site.url}/sitemap.xml")
    assert [each.url for each in plan.pages] == [f"{site.url}/a?x=1&y=2", f"{site.url}/b"]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (None, "answered 404"),
        (page(""), "not a sitemap"),
        ('<!DOCTYPE x [<!ENTITY a "b">]><urlset/>', "DOCTYPE"),
        (gzip.compress(b" " * 60_000_000), "more than the 50 MB"),
        (sitemap(), "lists no page"),
        (sitemap(*(f"/p{n}" for n in range(201))), "Pass --max-pages 201"),
    ],
    ids=["missing", "html", "entities", "bomb", "empty", "many"],
)
async def test_a_sitemap_that_cannot_be_used_says_why(site, content, said):
    site.routes["/sitemap.xml"] = content
    with pytest.raises(Problem, match=said):
        await listed(f"{site.url}/sitemap.xml")


async def test_lists_and_sitemaps_on_disk(workspace):
    lines = "# Checked weekly\nlocalhost:3000/a  # the start\n\n/b\n/a\n"
    write(workspace, {"pages.txt": lines, "map.xml": sitemap("http://localhost:3000/c")})
    assert routes(await listed("pages.txt", "map.xml")) == ["/a", "/b", "/c"]
    write(workspace, {"pages.txt": "localhost:3000\nno such thing\n"})
    with pytest.raises(BadInput, match=r"pages\.txt:2"):
        await listed("pages.txt")


@pytest.mark.parametrize(
    ("route", "pattern"),
    [
        ("/orders/17/items/3", "/orders/:id/items/:id"),
        ("/u/3f2b8c1e-77aa-4c1d-9e0f-0123456789ab", "/u/:id"),
        ("/#/invoices/INV-1042", "/#/invoices/:id"),
        ("/docs/v2/utf-8.html", "/docs/v2/utf-8.html"),
        ("/whatsnew/3.11.html", "/whatsnew/3.11.html"),
    ],
)
def test_only_ids_become_parameters(route, pattern):
    assert pattern_of(route) == pattern
