import pytest

from tests.support.server import page
from tests.support.states import found_in

ROUTER = """<nav><a href="/logout">Sign out</a> <a href="/orders">Orders</a></nav><script>
    onclick = (event) => {{
      event.preventDefault();
      history.pushState(0, '', event.target.href);
      const heading = document.querySelector('h1');
      heading.textContent = location.pathname;
      {}
    }}</script>"""


@pytest.mark.parametrize(
    ("then", "expected"),
    [
        ("heading.tabIndex = -1; heading.focus()", ["title-unchanged title"]),
        ("document.title = 'Orders'", ["route-not-announced (advice)"]),
        ("document.title = 'Orders'; heading.tabIndex = -1; heading.focus()", []),
    ],
)
async def test_a_new_route_needs_its_own_title_and_must_be_told(review_html, then, expected):
    report = await review_html(page(ROUTER.format(then)), evals=("route-change",))
    assert found_in(report) == expected


async def test_a_link_that_the_browser_follows_is_left_alone(review_html, site):
    html = page('<a href="/orders">Orders</a><script>void 0</script>')
    assert found_in(await review_html(html, evals=("route-change",))) == []
    assert "/orders" not in site.requests
