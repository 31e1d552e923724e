from tests.support.rules import found
from tests.support.server import page

STYLE = """<style>
    .tip {position: relative; width: 200px} .tip > span {display: none; position: absolute;
      top: 100%; left: 0; background: #fff; padding: 8px}
    .css:hover > span, .keys:focus-within > span, .open > span {display: block}
    .apart > span {top: 250%} p {margin: 0 0 80px}
    [data-tip]:hover::after {content: attr(data-tip)}</style>"""
SCRIPT = """<script>
    for (const tip of document.querySelectorAll(".scripted")) {
      const show = (on) => tip.classList.toggle("open", on);
      tip.onmouseenter = tip.firstChild.onfocus = () => {
        show(true);
        if (tip.id === "brief") setTimeout(show, 3000, false);
      };
      tip.onmouseleave = tip.firstChild.onblur = () => show(false);
      addEventListener("keydown", (event) => event.key === "Escape" && show(false));
    }</script>"""


def tip(name, classes, below=""):
    return (
        f'<div id="{name}" class="tip {name} {classes}"><button>Help</button>'
        f"<span>About the {name} one</span></div><p>{below}&nbsp;</p>"
    )


async def test_what_hovering_shows_must_open_by_key_stay_and_close(review_html):
    body = (
        tip("mouse", "css")
        + tip("stubborn", "css keys", below="Words that it covers")
        + tip("harmless", "css keys")
        + tip("distant", "scripted apart")
        + tip("brief", "scripted")
        + tip("good", "scripted", below="Words that it covers")
        + '<b id="drawn" data-tip="Drawn by CSS">Term</b>'
        + SCRIPT
    )
    assert found(await review_html(page(body, STYLE), evals=("hover",))) == [
        "hover-content-unruly #brief",
        "hover-content-unruly #distant",
        "hover-content-unruly #stubborn",
        "hover-only #drawn",
        "hover-only #mouse",
    ]
