"""The config's server, ready condition, banner and masks, and what stands in a page's place."""

import base64
import socket

import pytest

from agentic_evals.model.access import Given
from agentic_evals.services.sessions import screenshots
from tests.support.data import places, rules
from tests.support.project import PYTHON, python, write
from tests.support.server import Site, page

AXE = {"evals": ("axe",)}


def configure(workspace, **config):
    write(workspace, {".evals/config.json": {"viewports": "1280x800"} | config})


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


async def test_the_dev_server_runs_once_trusted_and_only_meanwhile(workspace, review, port):
    command = f"{PYTHON} -m http.server {port} --bind 127.0.0.1"
    configure(workspace, server={"command": command, "url": f"localhost:{port}", "cwd": "web"})
    write(workspace, {"web/index.html": page("<button></button>")})
    assert "Not trusted" in (await review(**AXE)).gaps()[0]
    assert rules((await review(trust=True, **AXE)).findings) == ["button-name"]
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("print('No vite'); exit(7)", "ended with code 7"),
        ("import time; print('No vite', flush=True); time.sleep(99)", "did not answer"),
    ],
)
async def test_a_server_that_fails_is_quoted(workspace, review, port, source, said):
    configure(workspace, server={"command": python(source), "url": f":{port}", "timeout": 5})
    (gap,) = (await review(trust=True, **AXE)).gaps()
    assert said in gap
    assert gap.endswith("It wrote: No vite")


async def test_a_server_that_already_answers_is_used(workspace, review, site):
    site.routes["/"] = page("")
    configure(workspace, server={"command": "exit 1", "url": site.url})
    assert (await review(**AXE)).complete


@pytest.mark.slow
async def test_a_page_is_waited_for_and_its_banner_dismissed(workspace, review_html):
    html = page(
        '<dialog id="d"><button onclick="d.close()">Accept all</button></dialog><script>'
        "d.showModal(); setTimeout(() => document.querySelector('main')"
        ".insertAdjacentHTML('beforeend', '<img id=late>'), 4000)</script>"
    )
    configure(workspace, ready="#late", dismiss="Accept all")
    report = await review_html(html, **AXE)
    assert (report.complete, rules(report.findings)) == (True, ["image-alt"])
    configure(workspace, ready="#never")
    assert 'Nothing matched "#never"' in (await review_html(html, timeout=2, **AXE)).gaps()[0]


@pytest.mark.slow
async def test_what_is_masked_is_neither_stored_nor_sent(workspace, site, start, model):
    name = "Wilhelmina Quarrington"
    site.routes["/"] = html = page(
        f'<p class="private" style="color: #f99; font-size: 23px">{name}</p>'
        f'<input class="private" value="{name}"><a class="private" href="/{name}" title="{name}">'
        f'<img src="data:," alt="{name}"></a><p>Everyone may read this.</p>'
    )
    configure(workspace, mask=".private")
    wizard = start(site.url)
    report = await wizard.run(lambda _: None)
    assert {"color-contrast", "label"} <= set(rules(report.findings))
    files = [path for path in wizard.folder.parents[1].rglob("*") if path.is_file()]
    everything = str([call.body for call in model.calls]) + "".join(
        path.read_text("latin-1") for path in files
    )
    assert "Everyone may read this" in everything
    assert "Quarrington" not in everything
    site.routes["/"] = html.replace(name, "Bartolomeo Featherings")
    other = start(site.url, **AXE)
    await other.run(lambda _: None)
    assert screenshots(other)[0].read_bytes() == screenshots(wizard)[0].read_bytes()


async def test_basic_auth_reaches_only_its_origin(site, review):
    expected, seen = f"Basic {base64.b64encode(b'qa:open sesame').decode()}", []

    def guarded(handler):
        if handler.headers["Authorization"] == expected:
            handler.reply(
                page(f'<iframe title="Ad" src="{other.url}"></iframe><img alt="" src="/r">')
            )
        else:
            handler.reply("", 401, headers={"WWW-Authenticate": "Basic"})

    def record(handler):
        seen.append(handler.headers["Authorization"])
        handler.reply(page(""))

    with Site({"/": record}) as other:
        site.routes |= {
            "/": guarded,
            "/r": lambda h: h.reply("", 307, headers={"Location": other.url}),
        }
        assert "--basic-auth" in (await review(site.url, **AXE)).gaps()[0]
        assert (await review(site.url, given=Given(basic_auth="qa:open sesame"), **AXE)).complete
    assert len(seen) >= 2
    assert set(seen) == {None}


async def test_the_configs_login_is_not_sent_to_another_site(workspace, site, start, monkeypatch):
    monkeypatch.setenv("TOKEN", "t0ken-of-the-app")
    configure(workspace, login={"headers": {"X-Token": "${TOKEN}"}})
    for target, expected in ((site.url, {"x-token": "t0ken-of-the-app"}), ("shop.example", {})):
        wizard = start(target, trust=True)
        async with wizard.reaching() as reach:
            assert reach.access.for_url(wizard.plan.pages[0].address).headers == expected


@pytest.mark.parametrize(
    ("html", "said"),
    [
        ("<title>Just a moment...</title><h1>Verify you are human</h1>", "bot challenge"),
        ("<h2>Application error: a client-side exception has occurred</h2>", "an error instead"),
        (page('<div class="oops">We are on it</div>'), 'an error instead: "We are on it"'),
        ('<form><input type="email"><input type="password"><button>Log in</button>', "sign-in"),
    ],
)
async def test_a_wall_that_answers_200_is_not_reviewed(workspace, site, review, html, said):
    configure(workspace, errorPage=".oops")
    site.routes["/catalog-index/412"] = html
    report = await review(f"{site.url}/catalog-index/412?size=500", **AXE)
    assert (report.pages_reviewed, report.findings) == (0, ())
    assert said in report.gaps()[0]


async def test_a_page_that_only_speaks_of_walls_is_reviewed(site, review):
    text = "<p>If something went wrong, or you must verify you are human, write to us.</p>" * 12
    form = '<form><label>New password <input type="password" autocomplete="new-password"></label>'
    site.routes["/help"] = page(f"{text}{form}<button></button></form>")
    assert places((await review(f"{site.url}/help", **AXE)).findings, "button-name")


async def test_a_guest_view_is_not_reviewed_once_signed_in_is_set(workspace, review_html):
    configure(workspace, login={"signedIn": "#menu"})
    assert "we are signed out" in (await review_html(page(""), **AXE)).gaps()[0]
    assert (await review_html(page(""), signed_out=True, **AXE)).complete


@pytest.mark.parametrize("by_script", [False, True])
async def test_a_redirect_does_not_sign_us_out(site, review_html, by_script):
    def redirect(handler):
        handler.reply("", 302, headers={"Location": "/logout"})

    answer = page("<script>location = '/logout'</script>") if by_script else redirect
    report = await review_html(answer, given=Given(cookies={"session": "1"}), **AXE)
    assert "It redirects to /logout" in report.gaps()[0]
    assert "/logout" not in site.requests


async def test_a_header_that_repeats_the_hosts_name_hides_nothing(site, review):
    site.routes["/"] = page("")
    given = Given(headers={"X-Tenant": "acme-corp"})
    report = await review(f"acme-corp.localhost:{site.port}", given=given, **AXE)
    assert report.pages[0].final_url == f"http://acme-corp.localhost:{site.port}/"
