"""Reading a report as the exact list of what was found where."""


def found(report):
    """Each place as its rule and selector, with its verdict unless that is a violation."""
    assert report.complete, report.gaps()
    return sorted(
        f"{place.rule} {place.selector}"
        + ("" if each.verdict == "violation" else f" {each.verdict}")
        for each in report.findings
        for place in each.places
    )
