from tests.support.rules import found
from tests.support.server import page


async def test_links_to_nothing_are_found_without_leaving_the_origin(review_html, site):
    site.routes |= {
        "/other": page("").replace("<h1>Test", "<h1>Other"),
        "/failing": lambda handler: handler.reply("", 500),
        "/moved": lambda handler: handler.reply("", 302, headers={"Location": "/missing"}),
    }
    body = """<a id="missing" href="/missing">a</a><a id="moved" href="/moved">b</a>
        <a id="failing" href="/failing">c</a><a href="/other">d</a><a href="/logout">e</a>
        <a id="part" href="#nowhere">f</a><a href="#part">g</a><a href="#/route">h</a>"""
    assert found(await review_html(page(body), evals=("links",))) == [
        "link-broken #failing unsure",
        "link-broken #missing",
        "link-broken #moved",
        "link-target-missing #part",
        "title-repeated title advice",
    ]
    assert "/logout" not in site.requests


async def test_links_with_one_name_and_buttons_with_none_are_found(review_html):
    body = """<h2>Reports</h2>
        <div><a href="/2024">Annual report</a> <a id="twin" href="/2025">Annual report</a></div>
        <ul><li>Ferns: <a href="/ferns">care guide</a><li>Ivy: <a href="/ivy">care guide</a></ul>
        <button id="symbol">×</button><button aria-label="Close">×</button><button>+</button>"""
    assert found(await review_html(page(body), evals=("link-text",))) == [
        "button-name-symbol #symbol",
        "link-ambiguous #twin",
    ]


async def test_links_that_surprise_are_advice(review_html):
    body = """
        <p><a id="tab" href="/a" target="_blank">Terms</a></p>
        <p><a href="/a" target="_blank">Terms (opens in a new tab)</a></p>
        <p><a id="file" href="/a.pdf">Prices</a></p><p><a href="/a.pdf">Prices (PDF)</a></p>"""
    assert found(await review_html(page(body), evals=("link-cues",))) == [
        "file-link-unannounced #file advice",
        "new-window-unannounced #tab advice",
    ]


async def test_unmarked_navigation_and_walls_of_text_are_advice(review_html):
    others = '<a href="/a">A</a><a href="/b">B</a>'
    words = f"<p>{'word ' * 200}</p>"
    body = f"""<nav><a id="here" href="/">Home</a>{others}</nav>
        <nav><a href="/" aria-current="page">Home</a>{others}</nav>
        <p id="wall">Start</p>{words * 5}<h2>More</h2>{words * 2}"""
    assert found(await review_html(page(body), evals=("wayfinding",))) == [
        "current-page-unmarked #here advice",
        "wall-of-text #wall advice",
    ]
