"""Pages that cannot be reviewed: each is explained, and none counts as clean."""

import socket

import pytest

from tests.support.certificates import self_signed
from tests.support.data import rules
from tests.support.server import Site, page

OVERLAY = """<script>
  const overlay = document.body.appendChild(document.createElement("vite-error-overlay"));
  overlay.attachShadow({mode: "open"}).innerHTML = "<pre class=message>Unexpected token</pre>";
</script>"""


def never_ends(handler):
    handler.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<p>" + b"x " * 2000)
    handler.hang()


def redirect(to):
    return lambda handler: handler.reply("", 302, headers={"Location": to})


@pytest.mark.parametrize(
    ("route", "reason"),
    [
        pytest.param(None, "404", id="missing"),
        pytest.param(lambda h: h.reply(page(""), 500), "500", id="server error"),
        pytest.param(lambda h: h.reply("", 503), "503", id="empty server error"),
        pytest.param(lambda h: h.reply("%PDF-1.4", kind="application/pdf"), "PDF", id="pdf"),
        pytest.param(lambda h: h.reply("{}", kind="application/json"), "not a web page", id="json"),
        pytest.param(lambda h: h.hang(), "sent no page", id="no answer"),
        pytest.param(never_ends, "still loading", id="endless markup"),
        pytest.param(redirect("/"), "redirects in a loop", id="redirect loop"),
        pytest.param(redirect("/sign-in?next=/"), "sign-in form", id="email-first login wall"),
        pytest.param(redirect("/login"), "sign-in form", id="login wall"),
        pytest.param(page("<script>while (true);</script>"), "never stops", id="loop"),
        pytest.param(
            page("<script>onload = () => setTimeout(() => { while (true); }, 50)</script>"),
            "never stops",
            id="loop after load",
        ),
        pytest.param(
            '<nav>Shop</nav><main><div class="spinner" style="height:40px"></div></main>',
            "only a loading indicator",
            id="spinner",
        ),
        pytest.param(
            '<img alt="Shop" width="90" height="90"><script>document.images[0].animate('
            "{opacity: 0.2}, {duration: 900, iterations: Infinity})</script>",
            "only a loading indicator",
            id="splash screen",
        ),
        pytest.param('<div id="root"></div><script>boot()</script>', "boot is not", id="blank"),
        pytest.param(page(OVERLAY), "Unexpected token", id="error overlay"),
    ],
)
async def test_a_bad_page_is_not_reviewed(review, site, route, reason):
    site.routes.update(
        {"/": route, "/sign-in": page("<input>"), "/login": page('<input type="password">')}
    )
    report = await review(site.url, timeout=4)
    [outcome] = report.pages
    assert not outcome.reviewed
    assert reason in outcome.reason
    assert not report.complete
    assert {row.outcome for row in report.coverage} == {"errored"}


async def test_a_blank_page_below_the_root_may_be_a_mistyped_route(review, site):
    site.routes |= dict.fromkeys(("/", "/setings"), '<div id="root"></div><script>0</script>')
    report = await review(site.url, f"{site.url}/setings", timeout=4)
    assert ["Check the path" in outcome.reason for outcome in report.pages] == [False, True]


async def test_a_server_that_is_down_costs_only_its_own_page(review, site):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        down = f"127.0.0.1:{free.getsockname()[1]}"
    site.routes["/up"] = page("<button></button>")
    report = await review(down, f"{site.url}/up")
    assert "Start the server" in report.pages[0].reason
    assert rules(report.findings) == ["button-name"]
    assert not report.complete


@pytest.mark.slow
async def test_a_page_with_a_resource_that_never_loads_is_reviewed_but_resolves_nothing(
    review_html, site
):
    site.routes["/slow.png"] = lambda handler: handler.hang()
    await review_html(page("<button></button>"))
    report = await review_html(page('<img src="/slow.png">'), timeout=4)
    assert rules(report.findings) == ["image-alt"]
    assert "/slow.png" in report.gaps()[0]
    assert report.resolved == ()


@pytest.mark.parametrize(
    "covered",
    [
        page(
            "<button></button><dialog id=d closedby=none>Cookies?</dialog>"
            "<script>d.showModal()</script>"
        ),
        page("<button></button>").replace(
            "<main>", '<div role="dialog">Cookies?</div><main inert>'
        ),
    ],
)
async def test_a_modal_that_stays_leaves_the_run_incomplete_and_resolves_nothing(
    review_html, covered
):
    await review_html(page("<button></button>"))
    report = await review_html(covered)
    assert "blocks the page" in report.gaps()[0]
    assert report.resolved == ()


async def test_a_bad_certificate_needs_insecure(review, tmp_path):
    with Site({"/": page("")}, self_signed(tmp_path)) as site:
        assert "--insecure" in (await review(site.url)).pages[0].reason
        assert (await review(site.url, insecure=True)).complete
