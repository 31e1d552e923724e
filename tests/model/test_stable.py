import pytest

from agentic_evals.model.stable import looks_generated, stable_text, stable_url
from agentic_evals.model.urls import route_of


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Updated 3 minutes ago", "Updated 17 minutes ago"),
        ("Updated 5 minutes ago", "Updated an hour ago"),
        ("1 item", "12 items"),
        ("Due Monday, March 3", "Due Friday, April 21"),
        ("At 09:15", "At 23:40"),
        ("Total £12.50", "Total £9.99"),
        ("Order 10423", "Order 99871"),
        ("at http://localhost:3000/a.js", "at http://127.0.0.1:5173/a.js"),
        ("id 3f2b8c1e-0a4d-4e6f-9b7a-1c2d3e4f5a6b", "id aaaaaaaa-0a4d-4e6f-9b7a-1c2d3e4f5a6b"),
    ],
)
def test_text_that_moves_between_loads_is_masked(first, second):
    assert stable_text(first) == stable_text(second)


def test_numbers_that_name_something_are_kept():
    assert stable_text("Step 1") != stable_text("Step 2")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("/assets/logo-BxT3_kQw.png", "/assets/logo-CaaDkqzP.png"),
        ("/static/app.3f2b8c1e9d.js", "/static/app.77aa01bc2f.js"),
        ("/a.png?v=1", "http://localhost:4000/a.png?v=2"),
        ("#panel-123", "#panel-456"),
    ],
)
def test_a_url_survives_rebuilds_and_ports(first, second):
    assert stable_url(first, "http://localhost:1/") == stable_url(second, "http://127.0.0.1:2/")


def test_different_files_stay_different():
    page = "http://localhost/"
    assert len({stable_url(name, page) for name in ("p1.png", "p2.png", "//cdn.test/p1.png")}) == 3


def test_names_made_by_tools_are_told_from_names_made_by_people():
    assert all(map(looks_generated, ["css-1x2y3z", ":r5:", "Button_root__a8Fk2", "el-48213"]))
    assert not any(map(looks_generated, ["sidebarToggle", "col-xl-8", "h1", "text-white-50"]))


@pytest.mark.parametrize(
    ("url", "route"),
    [
        ("http://localhost:3000", "/"),
        ("http://localhost:3000/index.html", "/"),
        ("http://localhost/docs/?b=2&a=1&utm_source=x#top", "/docs?a=1&b=2"),
        ("http://localhost/#/orders", "/#/orders"),
    ],
)
def test_a_page_is_known_by_its_route(url, route):
    assert route_of(url) == route
