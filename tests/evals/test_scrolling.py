"""Going to a control scrolls the page. What that sets off is no answer to the key."""

import pytest

from tests.support.rules import found
from tests.support.server import page

FADES_IN = """<div style="height: 300vh"></div>{}<output id="out"></output>
    <p id="up" style="position: fixed; top: 0" hidden>Your place was saved <input></p>
    <script>
      const act = () => out.append('Done. ');
      addEventListener("scroll", () => {{
        const began = Date.now();
        const step = () => {{
          up.style.opacity = Math.min(1, (Date.now() - began) / 400);
          up.hidden = !scrollY;
          if (scrollY && up.style.opacity < 1) requestAnimationFrame(step);
        }};
        setTimeout(step, 30);
      }});
    </script>"""
DEAF = '<div id="deaf" role="button" tabindex="0" onclick="act()">Ignores keys</div>'
SELECT = """<select aria-label="Size" onchange="title = value"><option>S<option>M</select>"""


@pytest.mark.parametrize(
    ("control", "evals", "expected"),
    [
        (DEAF, ("controls",), ["pointer-only #deaf"]),
        ('<button onclick="act()">Save</button>', ("widgets", "revealed"), []),
        (SELECT, ("inputs",), []),
    ],
)
async def test_what_scrolling_shows_is_not_put_down_to_a_control(
    review_html, control, evals, expected
):
    report = await review_html(page(FADES_IN.format(control)), evals=evals)
    assert found(report) == expected
