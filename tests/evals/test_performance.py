import io
import os
import time

from PIL import Image

from tests.support.rules import found
from tests.support.server import page

BUSY = "for (const end = Date.now() + 2600; Date.now() < end; );"


def noise(width):
    picture = Image.frombytes("L", (width, width), os.urandom(width * width))
    picture.save(data := io.BytesIO(), "PNG")
    return data.getvalue()


async def test_late_paint_shift_and_long_task_name_what_is_to_blame(review_html, site):
    def slowly(handler):
        time.sleep(4)
        handler.reply(
            '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="500"/>', kind="image/svg+xml"
        )

    site.routes |= {"/busy.js": BUSY, "/late.svg": slowly}
    head = '<script src="/busy.js"></script>'
    body = f'<img src="late.svg" alt=""><p id="moves" style="height: 600px">{"Words " * 900}</p>'
    report = await review_html(page(body, head), evals=("vitals",))
    assert found(report) == [
        "largest-paint-late #moves advice",
        "layout-shift #moves advice",
        "long-task html advice",
    ]
    details = [finding.places[0].detail for finding in report.findings]
    assert any(detail.startswith("/busy.js runs for") for detail in details)


async def test_a_development_builds_timings_are_no_findings_and_resolve_none(review_html, site):
    site.routes |= {"/busy.js": BUSY, "/@vite/client": ""}
    busy = '<script src="/busy.js"></script>'
    assert "long-task html advice" in found(await review_html(page("", busy), evals=("vitals",)))
    head = f'<script src="/@vite/client"></script>{busy}'
    report = await review_html(page("", head), evals=("vitals",))
    assert (report.findings, report.resolved) == ((), ())
    assert "its timings are not reported" in " ".join(report.remarks())


async def test_heavy_images_and_blocking_scripts_are_advice(review_html, site):
    code = "//" + "x" * 30_000
    site.routes |= {"/big.png": noise(600), "/fits.png": noise(300), "/a.js": code, "/b.js": code}
    head = '<script src="a.js"></script><script src="b.js" defer></script>'
    body = """<img id="big" src="big.png" width="100" height="100" alt="">
        <img src="fits.png" width="300" height="300" alt="">
          <img id="unsized" src="fits.png" alt="">"""
    report = await review_html(page(body, head), evals=("page-weight",))
    assert found(report) == [
        "image-oversized #big advice",
        "image-unsized #unsized advice",
        "render-blocking html advice",
    ]
    assert "Load /a.js with defer." in [finding.fix for finding in report.findings]


async def test_a_script_in_the_body_holds_up_no_paint_however_the_parser_meets_it(
    review_html, site
):
    site.routes["/a.js"] = "//" + "x" * 30_000
    unforeseen = """<script>document.write('<script src="a.js"><\\/script>')</script>"""
    assert found(await review_html(page(unforeseen), evals=("page-weight",))) == []


async def test_a_timing_that_a_second_load_does_not_confirm_is_dropped(review_html, site):
    def script(handler):
        is_early = site.requests.count("/busy.js") == 1
        handler.reply(BUSY if is_early else "", kind="text/javascript")

    site.routes["/busy.js"] = script
    report = await review_html(page("", '<script src="/busy.js"></script>'), evals=("vitals",))
    assert found(report) == []
    assert site.requests.count("/busy.js") == 3


async def test_a_timing_that_only_just_passes_resolves_nothing(review_html, site):
    async def resolved(milliseconds):
        site.routes["/busy.js"] = BUSY.replace("2600", str(milliseconds))
        report = await review_html(page("", '<script src="/busy.js"></script>'), evals=("vitals",))
        return [place.rule for place in report.resolved]

    assert await resolved(800) == []
    assert await resolved(320) == []
    assert await resolved(0) == ["long-task"]
