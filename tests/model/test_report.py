from datetime import UTC, datetime

from agentic_evals.model.report import Coverage, PageOutcome, Report


def test_a_note_names_its_evals_only_if_they_are_few_and_it_is_about_them():
    def rows(names, reason, **more):
        own = {"url": "/", "viewport": "1280x800", "outcome": "ran"} | more
        return [Coverage(eval=name, reason=reason, **own) for name in names]

    coverage = (
        *rows("abc", "A dialog was closed."),
        *rows("d", "It tried only some."),
        *rows("wxyz", "Not judged.", outcome="skipped", optional=True),
    )
    pages = (PageOutcome(url="/", reviewed=True),)
    assert Report(run_id="1", at=datetime.now(UTC), pages=pages, coverage=coverage).remarks() == [
        "/: A dialog was closed.",
        "d on /: It tried only some.",
        "4 evals on /: Not judged.",
    ]
