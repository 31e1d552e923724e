import pytest

from agentic_evals.model.colour import contrast, from_css, nearest_passing


def test_contrast_agrees_with_known_values():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.01)


def test_the_nearest_passing_grey_on_white_is_the_lightest_that_passes():
    assert nearest_passing("#aaaaaa", "#ffffff", 4.5) == "#767676"


def test_no_colour_is_offered_when_none_can_pass():
    assert nearest_passing("#888888", "#777777", 7) is None


@pytest.mark.parametrize(
    ("css", "expected"),
    [
        ("oklch(0.627 0.194 149.214)", "#00a63e"),
        ("color(srgb 1 0 0)", "#ff0000"),
        ("lab(100 0 0)", "#ffffff"),
        ("hsl(240 100% 50%)", "#0000ff"),
        ("teal", "#008080"),
        ("oklab(0.5 0 0 / 0.5)", None),
        ("none", None),
    ],
)
def test_every_css_syntax_is_read(css, expected):
    assert from_css(css) == expected
