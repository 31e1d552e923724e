import pytest

from agentic_evals.model import remedies
from agentic_evals.model.access import Given
from agentic_evals.project.root import open_project
from tests.support.certificates import self_signed
from tests.support.data import at_deliberate, sighting
from tests.support.project import write
from tests.support.server import Site, page

pytestmark = pytest.mark.slow

SMALL = (80, 24)
CONFIG = ".evals/config.json"
WALL = """<p><button></button></p>
<dialog id="wall" aria-label="Region" oncancel="event.preventDefault()"
  onclose="shut || this.showModal()">
<button>[b]Elsewhere</button> <button onclick="stay()">Stay here</button></dialog>
<script>
let shut = false;
const stay = () => fetch("/region", {method: "POST"}).then((reply) => reply.text())
  .then((text) => { if (text == "stored") { shut = true; wall.close(); } });
wall.showModal();
</script>"""


async def run_ends(user):
    await user.press("n", "n")
    await user.sees("Enter goes on")


async def runs_again(user, *keys):
    earlier = user.app.wizard
    await user.press(*keys)
    await user.until(
        lambda: user.app.wizard is not earlier and user.app.wizard.step == "deliberate"
    )
    await user.sees("Enter goes on")


async def test_the_walls_button_is_picked_saved_and_only_its_page_reviewed_again(
    tui, site, workspace
):
    site.routes |= {"/": page(WALL), "/plain": page("<p>Hello</p>"), "/region": "stored"}
    write(workspace, {CONFIG: '{\n  "level": "AA" // Agreed\n}\n'})
    async with tui(site.url, f"{site.url}/plain", size=SMALL) as user:
        await run_ends(user)
        assert "b picks the wall's button" in user.screen
        await user.press("b")
        await user.sees("[b]Elsewhere · Stay here")
        site.requests.clear()
        await runs_again(user, "down", "enter")
        assert user.app.wizard.report.complete
    assert "/plain" not in site.requests
    saved = '{\n  "level": "AA", // Agreed\n  "dismiss": [\n    "Stay here"\n  ]\n}\n'
    assert (workspace / CONFIG).read_text() == saved


async def test_waiting_longer_from_the_coverage_view_overrides_the_flag(tui, site):
    site.routes |= {"/": page("<p>Hello</p>"), "/slow": lambda handler: handler.hang()}
    async with tui(site.url, f"{site.url}/slow", size=SMALL, timeout=4) as user:
        await run_ends(user)
        site.routes["/slow"] = page("<p>At last</p>")
        await user.press("enter", "i")
        await user.sees("w waits longer")
        await runs_again(user, "w")
        assert user.app.wizard.report.complete
        assert user.app.wizard.plan.options.timeout == open_project().config.timeout == 8


async def test_a_link_is_followed_only_once_it_is_allowed(tui, site):
    links = '<p><a href="/orders/17/dossier">Sheet</a></p><p><a href="/logout">Leave</a></p>'
    site.routes |= {"/": page(links), "/orders/17/dossier": page("<p>Sheet</p>")}
    async with tui(site.url, size=SMALL, crawl=True, given=Given(cookies={"id": "1"})) as user:
        await user.press("n")
        await user.sees("Enter starts the run")
        await user.press("n")
        await user.sees("a allows links")
        await user.press("a")
        await user.sees("/logout  ! may delete or sign out")
        await user.press("enter")
        assert "Nothing is marked" in user.screen
        assert "/orders/17/dossier" not in site.requests
        await user.press("space", "enter")
        await user.sees("[ Approve ]")
        assert "2 pages" in user.screen
        await user.press("n")
        await user.sees("2 of 2 reviewed")
    assert open_project().config.requests.reads == ("/orders/*/dossier",)
    assert "/logout" not in site.requests


async def test_a_blocked_request_can_be_named_as_a_read(tui, site):
    button = """<button aria-expanded="false" onclick="fetch('/api/figures', {method: 'POST'})
      .then(() => { out.textContent = 'Twelve'; })">Figures</button><p id="out"></p>"""
    site.routes |= {"/": page(button), "/api/figures": "{}"}
    async with tui(site.url, size=SMALL, evals=("revealed",)) as user:
        await run_ends(user)
        await user.press("a")
        await user.sees("POST /api/figures")
        await runs_again(user, "space", "enter")
        assert user.app.wizard.report.complete
    assert open_project().config.requests.reads == ("/api/figures",)


async def test_a_crawl_that_stopped_goes_further(tui, site):
    site.routes |= {"/": page('<p><a href="/next">Next page</a></p>'), "/next": page("")}
    async with tui(site.url, crawl=True, max_pages=1) as user:
        await user.press("n")
        await user.sees("Enter starts the run")
        await user.press("n")
        await user.sees("M crawls more pages")
        await user.press("M")
        await user.sees("2 pages")
    assert open_project().config.crawl.max_pages == 2


async def test_a_bad_certificate_is_accepted_after_a_question_and_not_saved(tui, tmp_path):
    with Site({"/": page("<p>Hello</p>")}, self_signed(tmp_path)) as site:
        async with tui(site.url, size=SMALL) as user:
            await user.press("n", "n")
            await user.sees("C accepts the certificate")
            await user.press("C")
            await user.sees("That is not saved")
            await runs_again(user, "y")
            assert user.app.wizard.report.complete
    assert not open_project().config_file.exists()


async def test_running_again_reads_the_config_again(tui, site, workspace):
    site.routes["/"] = page("<button></button>")
    async with tui(site.url) as user:
        await run_ends(user)
        assert "FAILING" in user.screen
        write(workspace, {CONFIG: {"thresholds": {"failOn": "none"}}})
        await runs_again(user, "r")
        assert "PASSING" in user.screen


async def test_a_sign_of_readiness_is_checked_saved_and_can_be_corrected(tui, site):
    site.routes["/"] = page('<p>Hello</p><script>fetch("/news")</script>')
    site.routes["/news"] = lambda handler: handler.hang()
    async with tui(site.url, size=SMALL, timeout=4) as user:
        await run_ends(user)
        await user.press("R", *"##", "enter")
        await user.sees('"##" is not a CSS selector')
        assert not open_project().config_file.exists()
        await user.press("R", *"#typo", "enter")
        await user.sees("never got ready")
        await user.sees("R sets")
        await user.press("R")
        await user.sees("to unset it")
        await runs_again(user, "ctrl+u", *"h1", "enter")
        assert user.app.wizard.report.complete
    assert open_project().config.ready == "h1"


async def test_a_401_that_is_usual_is_settled_by_a_sign_of_the_login(tui, site):
    site.routes["/"] = page('<p id="me">Ada</p><script>fetch("/admin")</script>')
    site.routes["/admin"] = lambda handler: handler.reply("", 401)
    async with tui(site.url, size=SMALL, given=Given(cookies={"id": "1"})) as user:
        await run_ends(user)
        assert "O adds to" not in user.screen
        await runs_again(user, "S", *"#me", "enter")
        assert user.app.wizard.report.complete
    assert open_project().config.login.signed_in == "#me"


async def test_another_port_gets_the_login_once_that_is_agreed_and_trusted(tui, site):
    cookies = []

    def me(handler):
        cookies.append(cookie := handler.headers["Cookie"])
        cors = {"Access-Control-Allow-Origin": site.url, "Access-Control-Allow-Credentials": "true"}
        handler.reply("{}", 200 if cookie else 401, "application/json", cors)

    with Site({"/me": me}) as api:
        script = f'<script>fetch("{api.url}/me", {{credentials: "include"}})</script>'
        site.routes["/"] = page(f"<p>Hello</p>{script}")
        async with tui(site.url, size=SMALL, crawl=True, given=Given(cookies={"id": "1"})) as user:
            await user.press("n")
            await user.sees("Enter starts the run")
            await user.press("n")
            await user.sees("O adds to")
            await user.press("O")
            await user.sees(f"Is {api.url} your app's own server?")
            await user.press("y")
            await user.sees("Trust this project's code?")
            assert not any(cookies)
            await user.press("y")
            await user.sees("Enter starts the run")
            await user.press("n")
            await user.sees("Enter goes on")
            assert user.app.wizard.report.complete
        assert open_project().config.login.origins == (api.url,)


@pytest.mark.parametrize("size", [SMALL, (100, 30)])
async def test_the_keys_stay_whole_and_in_sight_below_a_long_list_of_gaps(tui, size):
    wizard = at_deliberate(sighting())
    named = (remedies.NAME_BUTTON, remedies.RAISE_TIMEOUT, remedies.RAISE_MAX_PAGES)
    gaps = (*named, remedies.ACCEPT_CERTIFICATE) * 9
    wizard.fixes.store.save_report(wizard.report.model_copy(update={"page_gaps": gaps}))
    async with tui(size=size) as user:
        await user.press("r", "i")
        assert "b picks the wall's button" in user.screen
        assert "C accepts the certificate" in user.screen
