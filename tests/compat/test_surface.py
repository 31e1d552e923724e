from tests.compat.surface import pinned, surface


def test_nothing_public_has_gone_or_changed():
    now = surface()
    relaxed = {f"{each} required" for each in now}
    assert sorted(pinned() - now - relaxed) == []


def test_all_that_is_public_is_pinned():
    assert sorted(surface() - pinned()) == [], "If it is meant for good, run make pin."
