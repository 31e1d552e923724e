import json

import pytest
from PIL import Image

from agentic_evals.store.home import home
from tests.support.command import run
from tests.support.server import page

pytestmark = pytest.mark.slow

FAULTY = """
    <img src="data:,a" width="9" height="9"><p><button></button></p>
    <p>Links <a href="/x"><img alt="" width="30" height="30"></a></p>
    <p>Sizes <select><option>a</select></p>
    <p><input name="a"></p><p><input name="b"></p><p style="color:#aaa">Faint</p>"""
CHANGED = """
    <p>A new sibling</p><img src="data:,a" width="9" height="9" alt="A fern">
    <p><button>Save</button></p><p>Links</p><p>Sizes <select hidden><option>a</select></p>
    <p><input name="a" aria-label="A"></p><p><input name="b"></p><p style="color:#aaa">Reworded</p>
    <div style="width:3000px">Too wide</div>"""


def test_verify_tells_fixed_from_gone_and_reports_what_the_change_broke(site):
    site.routes["/"] = page(FAULTY)
    report = json.loads(
        run("review", site.url, "--preset", "quick-scan", "--format", "json").stdout
    )
    ids = {finding["rule"]: finding["id"] for finding in report["findings"]}

    site.routes["/"] = page(CHANGED)
    done = run("verify", "--format", "json")
    verification = json.loads(done.stdout)
    outcomes = {result["id"]: result["outcome"] for result in verification["results"]}
    assert {rule: outcomes[name] for rule, name in ids.items()} == {
        "image-alt": "fixed",
        "button-name": "fixed",
        "link-name": "gone",
        "select-name": "gone",
        "label": "partly-fixed",
        "color-contrast": "still-failing",
    }
    assert [finding["rule"] for finding in verification["introduced"]] == ["horizontal-overflow"]
    assert done.returncode == 1
    crop, whole = verification["introduced"][0]["places"][0]["evidence"]
    assert Image.open(crop).width < Image.open(whole).width

    site.routes["/"] = page(FAULTY.replace("<img", '<img alt="A fern"'))
    done = run("verify", ids["image-alt"][:6])
    assert (done.returncode, done.stdout.split()[0]) == (0, "fixed")

    site.routes["/"] = lambda handler: handler.reply(page(""), 500)
    done = run("verify", ids["image-alt"])
    assert (done.returncode, done.stdout.split()[0]) == (3, "unverifiable")
    assert run("verify", "F-000").returncode == 2


@pytest.mark.parametrize("top", [0, 2000])
def test_verify_measures_pixels_again_and_keeps_no_picture_when_nothing_is_new(site, top):
    def text_in(colour):
        ground = "background:linear-gradient(#fff, #eee)"
        return page(f'<p style="margin-top:{top}px; color:{colour}; {ground}">Some faint words')

    site.routes["/"] = text_in("#bbb")
    assert run("review", site.url, "--preset", "quick-scan").returncode == 1
    assert run("verify").stdout.split()[0] == "still-failing"
    site.routes["/"] = text_in("#222")
    assert run("verify").stdout.split()[0] == "fixed"
    assert not list(home().glob("apps/*/sessions/*/verify/**/*.png"))


def test_verify_opens_a_dialog_again_and_does_not_take_its_absence_for_a_fix(site):
    dialog = """<button onclick="box.showModal()">Join</button>
        <dialog id="box" aria-label="Join"><input name="town" {}></dialog>"""
    site.routes["/"] = page(dialog.format(""))
    assert run("review", site.url, "--eval", "revealed").returncode == 1
    outcomes = []
    for body in (dialog.format(""), dialog.format('aria-labelledby="box"'), ""):
        site.routes["/"] = page(body)
        outcomes.append(run("verify").stdout.split()[0])
    assert outcomes == ["still-failing", "fixed", "unverifiable"]
