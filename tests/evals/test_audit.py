"""What a person is asked, and when an answer stops counting."""

from agentic_evals.findings.audit import questions_in
from tests.support.server import page

AUDIT = ("audit", "audit-order")
CIRCLE = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></svg>'
)
BALL = '<img src="/ball.svg" alt="A ball" width="90" height="90">'


def asked(report):
    assert report.complete, report.gaps()
    assert report.findings == ()
    return {question.id: question.places[0] for question in questions_in(report, {})}


async def test_a_page_gets_the_questions_that_apply_to_it(site, review_html):
    site.routes["/ball.svg"] = CIRCLE
    body = f"""{BALL}{BALL}<img src="/ball.svg" alt="" width="60">
        <img src="/ball.svg" alt="" width="16">
        <video src="data:video/mp4;base64,AAAA" controls></video>
        <form><label>Town <input name="town"></label><button>Send</button></form>
        <form role="search"><input type="search" placeholder="Search"></form>"""
    places = asked(await review_html(page(body), evals=AUDIT)).values()
    assert [place.rule for place in places] == [
        *("audit-decoration", "audit-picture-text", "audit-transcript", "audit-captions"),
        *("audit-description", "audit-live-captions", "audit-label", "audit-error-help"),
        *("audit-repeats", "audit-sequence", "audit-senses", "audit-colour"),
        *("audit-words-in-pictures", "audit-title", "audit-tab-order", "audit-ways"),
        *("audit-headings", "audit-gestures", "audit-motion", "audit-same-navigation"),
        *("audit-same-names", "audit-same-help", "audit-undo"),
    ]
    assert all(place.evidence for place in places)


async def test_a_question_changes_with_its_element_and_not_with_the_data(site, review_html):
    def html(picture=BALL, rows=("Ann",), when="3 May 2026"):
        cells = "".join(f'<tr><td><a href="/p/{len(row)}">{row}</a></td></tr>' for row in rows)
        return page(f"{picture}<p>Due {when}</p><table>{cells}</table><button>Pay</button>")

    async def new_since(first, **changes):
        now = asked(await review_html(html(**changes), evals=AUDIT))
        return sorted(place.rule for name, place in now.items() if name not in first)

    site.routes["/ball.svg"] = site.routes["/ball-3f9a1c.svg"] = CIRCLE
    first = asked(await review_html(html(), evals=AUDIT))
    assert await new_since(first, rows=("Bo", "Cyrus"), when="9 June 2027") == []
    assert await new_since(first, picture=BALL.replace("ball.svg", "ball-3f9a1c.svg")) == []
    assert "audit-picture-text" in await new_since(first, picture=BALL.replace("A ball", "A cat"))
    site.routes["/ball.svg"] = CIRCLE.replace("<circle", '<circle fill="red"')
    assert await new_since(first) == ["audit-picture-text", "audit-words-in-pictures"]


async def test_what_a_dialog_adds_is_asked_about_too(review_html):
    body = """<button onclick="d.showModal()">Open</button>
        <dialog id="d" aria-label="Note"><label>Memo <input></label></dialog>"""
    report = await review_html(page(body), evals=("audit", "revealed"))
    in_dialog = {place.rule for place in asked(report).values() if place.state}
    assert "audit-label" in in_dialog
    assert "audit-title" not in in_dialog
