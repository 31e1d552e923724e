import pytest

from agentic_evals.model.colour import contrast, nearest_passing


def test_contrast_agrees_with_known_values():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.01)


def test_the_nearest_passing_grey_on_white_is_the_lightest_that_passes():
    assert nearest_passing("#aaaaaa", "#ffffff", 4.5) == "#767676"


def test_no_colour_is_offered_when_none_can_pass():
    assert nearest_passing("#888888", "#777777", 7) is None
