"""Pages at the edges. Each has a nameless button, which is found or else the run says why not."""

import pytest

from tests.support.data import places
from tests.support.server import page

BUTTON = "<button></button>"
ENDLESS = """<div id="feed"></div><script>
  const more = () => feed.insertAdjacentHTML("beforeend", "<p style='height: 900px'>More</p>");
  more(); more(); addEventListener("scroll", more);
</script>"""
OVERWRITTEN = """<script>
  JSON.stringify = JSON.parse = () => { throw new Error("Mine") };
  for (const name of ["map", "filter", "push", "forEach", "includes", "slice"])
    Array.prototype[name] = () => 7;
  Array.prototype.toJSON = Object.prototype.toJSON = () => "Mine";
  Array.from = Object.keys = Object.entries = window.Promise = window.Map = window.Set = null;
  Element.prototype.getBoundingClientRect = window.getComputedStyle = window.setTimeout = null;
</script>"""
DOWNLOAD = {"Content-Disposition": "attachment; filename=a.zip"}


@pytest.mark.parametrize(
    "body",
    [
        pytest.param('<div style="height: 100000px"></div>', id="100,000 px tall"),
        pytest.param("<script>setInterval(() => alert('Hey'), 20)</script>", id="alerts"),
        pytest.param("<script>setInterval(() => open('/other'), 50)</script>", id="pop-ups"),
        pytest.param("<script>onload = () => (location = '/file')</script>", id="a download"),
        pytest.param(OVERWRITTEN, id="overwritten built-ins"),
        pytest.param(
            "<p><b>a</b> <i>b</i> <u>c</u> <em>d</em></p>" * 10_000,
            id="50,000 elements",
            marks=pytest.mark.stress,
        ),
    ],
)
async def test_a_hard_page_is_reviewed_whole(site, review_html, body):
    site.routes["/other"] = page("")
    site.routes["/file"] = lambda handler: handler.reply(
        "PK", kind="application/zip", headers=DOWNLOAD
    )
    report = await review_html(page(body + BUTTON))
    assert report.gaps() == []
    (place,) = places(report.findings, "button-name")
    assert place.outline


async def test_endless_scrolling_is_cut_short_with_a_note(review_html):
    report = await review_html(page(BUTTON + ENDLESS))
    assert places(report.findings, "button-name")
    assert "scroll" in " ".join(report.remarks() + report.gaps())


async def test_a_download_in_a_pages_place_is_not_reviewed(site, review):
    site.routes["/"] = lambda handler: handler.reply("PK", kind="application/zip", headers=DOWNLOAD)
    assert "not a web page" in (await review(site.url)).gaps()[0]


@pytest.mark.parametrize(
    ("root", "words", "encoding"),
    [
        ('lang="ar" dir="rtl"', "مرحبا بكم في المتجر", "utf-8"),
        ('lang="ja"', "植物のお店へようこそ", "shift_jis"),
        ('lang="ru"', "Добро пожаловать", "windows-1251"),
    ],
)
async def test_other_scripts_and_encodings_are_read_and_traced(
    workspace, review, root, words, encoding
):
    markup = page(f'\n<p style="color: #aaa">{words}</p>').replace('lang="en"', root)
    (workspace / "index.html").write_bytes(markup.replace("utf-8", encoding).encode(encoding))
    report = await review("index.html")
    (place,) = places(report.findings)
    assert (place.rule, words in place.snippet) == ("color-contrast", True)
    assert (report.complete, place.source.line) == (True, 2)
