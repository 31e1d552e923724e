from agentic_evals.evals.accessibility.axe import wording
from agentic_evals.model.colour import contrast
from tests.support.data import places
from tests.support.server import page


async def test_violations_best_practices_and_incomplete_results_get_their_verdicts(review_html):
    report = await review_html(
        page(
            '<button id="buy"></button><h4>Skipped</h4>'
            '<p aria-describedby="nothing">Described by nothing</p>'
        )
    )
    assert [(f.rule, f.verdict, f.priority, f.wcag) for f in report.findings] == [
        ("button-name", "violation", "P0", ("4.1.2",)),
        ("heading-order", "advice", "P2", ()),
        ("aria-valid-attr-value", "unsure", "P2", ("4.1.2",)),
    ]
    assert '<button id="buy">' in report.findings[0].fix


async def test_forty_faint_labels_of_one_colour_are_one_finding(review_html):
    labels = "".join(
        f'<p style="color:#999;background:{"#fff" if n % 2 else "#f4f4f4"}">Label {n}</p>'
        for n in range(40)
    )
    report = await review_html(page(labels + '<p style="color:#fff;background:#f90">Sale</p>'))
    grey, orange = report.findings
    assert (len(grey.places), len(orange.places)) == (40, 1)
    assert grey.places[0].viewports == ("1280x800", "390x844")
    suggested = grey.fix.split(" to ")[1][:7]
    assert min(contrast(suggested, "#ffffff"), contrast(suggested, "#f4f4f4")) >= 4.5
    assert "background" in orange.fix


async def test_the_level_decides_which_rules_run_and_which_can_resolve(review_html):
    html = page(
        '<p style="color:#707070">Enough for AA</p>'
        '<p style="color:#707070;background:linear-gradient(#fff,#fefefe)">From pixels too</p>'
    )
    [finding] = (await review_html(html, level="AAA")).findings
    assert (finding.rule, len(finding.places)) == ("color-contrast-enhanced", 2)
    report = await review_html(html)
    assert (report.findings, report.resolved) == ((), ())


def test_every_rules_wording_is_complete():
    for rule, words in wording()["rules"].items():
        assert words["why"] in wording()["why"], rule
        assert words["fix"].format(element="E", related="R").endswith("."), rule


async def test_text_on_which_axe_throws_costs_only_itself(review_html):
    drawer = (
        '<div tabindex="0" style="overflow-y: auto; position: fixed; left: -320px; width: 300px">'
        f'<span style="white-space: nowrap">{"word" * 30}</span></div>'
    )
    report = await review_html(page(f'{drawer}<p style="color: #bbb">Faint</p>'), evals=("axe",))
    assert report.complete
    assert "Text is too faint with #bbbbbb" in [each.title for each in report.findings]


async def test_headings_and_landmarks_are_followed_into_frames(site, review_html):
    def framed(name, body):
        site.routes[f"/{name}"] = f"<!doctype html><html lang=en><title>{name}</title>{body}"
        return f'<iframe title="{name}" src="/{name}"></iframe>'

    inside = framed("inside", "<h2>Two</h2><p>In a landmark</p>") + "<h3>Three</h3><h5>Five</h5>"
    outside = framed("outside", "<p id=lost>In none</p>")
    report = await review_html(page(inside) + outside)
    assert [each.snippet for each in places(report.findings, "heading-order")] == ["<h5>Five</h5>"]
    assert [each.selector[-5:] for each in places(report.findings, "region")] == ["#lost"]


async def test_an_empty_focus_guard_is_not_proven_to_be_a_fault(review_html):
    body = """<span id="guard" aria-hidden="true" tabindex="0"></span>
        <p id="shut" aria-hidden="true"><a href="/">Home</a></p>"""
    report = await review_html(page(body), evals=("axe",))
    verdicts = {p.selector: f.verdict for f in report.findings for p in f.places}
    assert verdicts == {"#guard": "unsure", "#shut": "violation"}
