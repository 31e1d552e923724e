import pytest

from docs import make_rules, make_tools


@pytest.mark.parametrize(
    ("path", "make"),
    [(make_rules.PAGE, make_rules.rules_page), (make_tools.PAGE, make_tools.mcp_page)],
)
def test_a_generated_page_is_current(path, make):
    assert path.read_text(encoding="utf-8") == make(), "Run make docs."
