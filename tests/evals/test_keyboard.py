import pytest

from tests.support.rules import found
from tests.support.server import page

ONLY = {"evals": ("keyboard",)}
AROUND = '<a href="/a">Before</a>{}<a href="/b">After</a>'
FURTHER = '<a href="/c">Further</a> ' * 20
NO_TAB = "if (event.key === 'Tab') event.preventDefault()"


async def test_each_fault_of_a_walk_is_found_and_sound_controls_pass(review_html, site):
    site.routes["/frame"] = page("<button>1</button><button>2</button>")
    report = await review_html(
        page(
            """
            <a id="skip" href="#nowhere">Skip to content</a>
            <button id="drops" onfocus="this.blur()">Drops</button>
            <input id="leaves" onfocus="location = '/away'">
            <input id="opens" onfocus="window.open('/away')">
            <input type="date"><iframe src="/frame"></iframe><video controls></video>
            <input type="radio" name="r"><input type="radio" name="r">
            <p style="display:flex;flex-direction:row-reverse">
              <button>1</button><button>2</button><button id="third">3</button></p>
            <div><template shadowrootmode="open"><button>A</button></template></div>
            """
        ),
        **ONLY,
    )
    assert found(report) == [
        "focus-changes-context #leaves",
        "focus-changes-context #opens",
        "focus-dropped #drops",
        "focus-order #third",
        "skip-link #skip",
    ]
    assert "/away" not in site.requests


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        pytest.param(
            f'<input id="t" onkeydown="{NO_TAB}">', ["keyboard-trap #t"], id="cancels Tab"
        ),
        pytest.param(
            '<button id="t" onblur="setTimeout(() => this.focus(), 10)">T</button>',
            ["keyboard-trap #t"],
            id="takes the focus back",
        ),
        pytest.param(
            '<button id="t" onblur="setTimeout(() => this.focus(), 40)">T</button>' + FURTHER,
            ["keyboard-trap #t"],
            id="takes it back some stops later",
        ),
        pytest.param(
            '<button id="t">T</button><input><input onblur="setTimeout(() => t.focus(), 40)">'
            + FURTHER,
            ["keyboard-trap #t"],
            id="sends it back to the first of a group",
        ),
        pytest.param(
            f'<p>Press Ctrl+M to leave</p><input id="t" onkeydown="{NO_TAB}">',
            ["keyboard-trap #t unsure"],
            id="explained",
        ),
        pytest.param(
            f"<input onkeydown=\"if (event.key === 'Escape') this.onkeydown = null; {NO_TAB}\">",
            [],
            id="Escape frees it",
        ),
        pytest.param(f'<div role="dialog"><input onkeydown="{NO_TAB}"></div>', [], id="a dialog"),
    ],
)
async def test_a_trap_is_one_that_no_usual_key_leaves(review_html, markup, expected):
    report = await review_html(page(AROUND.format(markup)), **ONLY)
    assert found(report) == expected


async def test_a_bar_hides_the_focus_unless_the_page_scrolls_clear_of_it(review, site):
    body = """
        <a href="#content">Skip to content</a><a href="/">Home</a><p id="content">Content</p>
        <div style="position:fixed;inset:auto 0 0;height:90px;z-index:1;background:#222"></div>
        <a id="low" href="/" style="position:absolute;top:calc(100vh - 50px)">Low</a>
        <div style="height:200vh"></div>"""
    site.routes["/covered"] = page(body)
    site.routes["/clear"] = page(body, "<style>html {scroll-padding-bottom: 100px}</style>")
    report = await review(f"{site.url}/covered", f"{site.url}/clear", **ONLY)
    assert found(report) == ["focus-obscured #low"]
    assert report.findings[0].places[0].route == "/covered"


async def test_focus_must_change_some_pixel_and_a_lone_ring_must_have_contrast(review_html):
    style = """<style>
        html {scroll-behavior: smooth} a, button {margin: 20px; display: inline-block}
        .bare, .own :focus {outline: none}
        .own #glow:focus {box-shadow: 0 0 0 3px #cde}
        .own #ring:focus {box-shadow: 0 0 0 3px #024; transition: 5s}
        .own #fill:focus {background: #dde}
        #beside:focus + span {background: black}
        #hidden, #shown:not(:focus) {position: absolute; left: -999px}
    </style>"""
    body = """
        <a href="/">The browser's ring</a><a id="bare" class="bare" href="/">Bare</a>
        <input class="bare" aria-label="It has a caret">
        <p class="own"><a id="glow" href="/">Glow</a><a id="ring" href="/">Ring</a>
          <a id="fill" href="/">Fill</a><a id="beside" href="/">Beside</a><span>Mark</span>
          <a href="/" onfocus="setTimeout(() => style.border = '2px solid', 100)"
             onblur="style.border = ''">Scripted</a></p><a href="/">Another</a>
        <a id="hidden" href="/">Off the screen</a><a id="shown" href="/">Slides in</a>"""
    report = await review_html(page(body, style), evals=("focus-indicator",))
    assert found(report) == [
        "focus-faint #glow",
        "focus-invisible #bare",
        "focus-invisible #hidden",
    ]


async def test_a_ring_that_a_script_fades_in_some_frames_later_is_read_at_its_end(review_html):
    head = """<style>a {margin: 20px; outline: none}
        .on {box-shadow: 0 0 0 3px #024; transition: 5s}</style><script>
        const after = (frames, act) =>
          frames ? requestAnimationFrame(() => after(frames - 1, act)) : act()</script>"""
    link = """<a id="a{0}" href="/" onblur="className = ''"
        onfocus="after({0}, () => className = matches(':focus') ? 'on' : '')">Link</a>"""
    body = "".join(map(link.format, range(6))) + '<a id="bare" href="/">Bare</a>'
    report = await review_html(page(body, head), evals=("focus-indicator",))
    assert found(report) == ["focus-invisible #bare"]


async def test_redrawn_corners_nearby_are_no_sign_of_focus(review_html):
    style = """<style>div {display: flex; margin: 9.3px}
        a {margin: 4px; padding: 8px 12.3px; border: 1px solid #889; border-radius: 6px}
        a:focus {outline: none; position: relative; z-index: 3}
        .ring:focus {box-shadow: 0 0 0 3.2px #024}</style>"""
    row = '<div><a class="ring" href="/">Ring</a><a id="bare{}" href="/">No</a></div>'
    report = await review_html(
        page("".join(map(row.format, range(4))), style), evals=("focus-indicator",)
    )
    assert found(report) == [f"focus-invisible #bare{number}" for number in range(4)]


async def test_a_picture_is_not_reused_once_the_page_has_changed_or_scrolled(review_html):
    style = "<style>a {display: block; margin: 4px; outline: none} .far {margin-top: 200vh}</style>"
    body = """<a id="first" href="/">First</a>
        <a id="marks" href="/" onblur="after.style.background = 'black'">Marks the next</a>
        <a id="after" href="/">After</a><a id="far" class="far" href="/">Far</a>"""
    report = await review_html(page(body, style), evals=("focus-indicator",))
    assert found(report) == [f"focus-invisible #{n}" for n in ("after", "far", "first", "marks")]


async def test_a_skip_link_with_no_target_is_one_finding_for_all_who_see_it(review_html):
    skip = (
        '<a id="skip" href="#nowhere" style="position: absolute; left: -999px">Skip to content</a>'
    )
    html = page('<a href="/">Home</a>').replace("<main>", f"{skip}<main>")
    report = await review_html(html, evals=("axe", "keyboard", "links"))
    assert [each for each in found(report) if not each.startswith("region")] == ["skip-link #skip"]
