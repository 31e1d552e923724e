"""Reading a report by its states."""


def states(report, page=0):
    assert report.complete, report.gaps()
    return sorted(report.pages[page].state_names)


def found_in(report):
    """Each place as its rule, its selector and its state, with its verdict if not a violation."""
    assert report.complete, report.gaps()
    return sorted(
        " ".join(filter(None, [place.rule, place.snippet and place.selector, place.state]))
        + ("" if finding.verdict == "violation" else f" ({finding.verdict})")
        for finding in report.findings
        for place in finding.places
    )


def untried(report):
    return [f"{left.what}: {left.reason}" for left in report.pages[0].untried]
