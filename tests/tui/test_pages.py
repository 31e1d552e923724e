import pytest

from tests.support.orders_app import PASSWORD, SIGN_IN
from tests.support.project import write
from tests.support.server import page


@pytest.mark.slow
async def test_the_pages_of_a_crawl_are_shown_edited_and_reviewed(tui, site, workspace):
    site.routes |= {
        "/": page('<p><a href="/dropped">One page</a></p><p><a href="/kept">Another</a></p>'),
        **dict.fromkeys(("/dropped", "/kept", "/added"), page("<button></button>")),
    }
    async with tui(site.url, crawl=True) as user:
        await user.press("p")
        await user.sees("3 pages")
        await user.press("down", "ctrl+x", "down")
        await user.type("no such page")
        await user.press("ctrl+s")
        await user.sees("Line 3: There is no file or folder")
        await user.press("ctrl+u")
        await user.type("/added")
        await user.press("ctrl+s")
        await user.sees("3 pages, as you edited them")
        await user.press("n")
        await user.sees("You took out 1 page")
        await user.press("n")
        await user.sees("Enter goes on")
        assert [each.route for each in user.app.wizard.plan.pages] == ["/", "/kept", "/added"]
        await user.press("enter", "n")
        user.app.wizard.finish_without_action()
        await user.app.show_step()
        await user.press("W")
        await user.sees("agentic-evals-report.html")
    assert "/added" in (workspace / "agentic-evals-report.html").read_text(encoding="utf-8")


@pytest.mark.slow
async def test_a_crawl_that_must_sign_in_asks_for_trust_first(tui, app, workspace, monkeypatch):
    monkeypatch.setenv("ORDERS_PASSWORD", PASSWORD)
    config = {"targets": app.url, "login": {"flow": "sign-in"}, "crawl": {"enabled": True}}
    write(workspace, {".evals/config.json": config, ".evals/flows/sign-in.json": SIGN_IN})
    async with tui() as user:
        await user.press("n")
        await user.sees("ORDERS_PASSWORD")
        assert app.requests == []
        await user.press("y")
        await user.sees("[ Approve ]")
        assert app.url in user.screen
        assert " /orders" in user.screen


@pytest.mark.slow
async def test_a_login_wall_offers_to_sign_in(tui, app):
    async with tui(f"{app.url}/orders", f"{app.url}/account") as user:
        await user.press("n", "n")
        await user.sees("L signs in")
        assert user.screen.count("sign-in form") == 1
        await user.press("L")
        await user.sees("no screen here")


@pytest.mark.slow
async def test_states_are_counted_mapped_and_saved_as_a_flow(tui, site, workspace):
    site.routes["/"] = page(
        """<p><button onclick="box.showModal()">[b]Help</button></p><p><button>Delete</button></p>
        <dialog id="box" aria-label="Help"><input></dialog>"""
    )
    async with tui(site.url, evals=("revealed",)) as user:
        await user.press("n", "n")
        await user.sees("Enter goes on")
        assert "1 state found" in user.screen
        await user.press("enter", "p")
        await user.sees('● after pressing "[b]Help"')
        assert "not tried: it may delete or sign out" in user.screen
        await user.press("f")
        await user.sees("Choose one of its states")
        await user.press("j", "f")
        await user.sees("Saved as .evals/flows/b-help.json")
    assert '{"click": "[b]Help"}' in (workspace / ".evals/flows/b-help.json").read_text()
