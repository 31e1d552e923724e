"""Results made without a browser, for the layers that only rearrange them."""

from datetime import UTC, datetime

from agentic_evals.findings.ranking import deliberate
from agentic_evals.model.findings import Place, Sighting
from agentic_evals.model.observations import Rule
from agentic_evals.model.plan import Options, Page
from agentic_evals.model.report import Conditions, Coverage, PageOutcome, PageResult, Report
from agentic_evals.model.stable import digest
from agentic_evals.project.root import open_project
from agentic_evals.services.wizard import Wizard
from agentic_evals.store.home import app_folder
from agentic_evals.store.sessions import SessionStore

DESKTOP, PHONE = "1280x800", "390x844"
ORIGIN = "http://localhost:3000"


def sighting(rule="image-alt", name="a", *, route="/", site="app", viewports=(DESKTOP,), **more):
    traits = {key: more.pop(key) for key in ("severity", "effort", "level") if key in more}
    place = Place(
        id="P-" + digest(route, rule, name),
        rule=rule,
        eval="axe",
        url=ORIGIN + route,
        site=site,
        route=route,
        viewports=viewports,
        selector=f"#{name}",
        snippet=f'<img id="{name}">',
        detail="It has none; it needs one.",
        fix=f"Mend #{name}.",
    )
    return Sighting(
        place=place,
        rule=Rule(id=rule, title=rule, why="It hurts.", **{"severity": "critical"} | traits),
        domain="accessibility",
        **{"verdict": "violation", "title": f"Title of {rule}"} | more,
    )


def result(*sightings, route="/", site="app", viewports=(DESKTOP,), conditions=None, **row):
    url = ORIGIN + route
    return PageResult(
        page=Page(url=url, site=site, route=route, address=url),
        outcome=PageOutcome(url=url, reviewed=True),
        coverage=tuple(
            Coverage(url=url, viewport=each, **{"eval": "axe", "outcome": "ran"} | row)
            for each in viewports
        ),
        sightings=sightings,
        views=dict.fromkeys(viewports, Conditions(**{"final_route": route} | (conditions or {}))),
    )


def at_deliberate(*sightings):
    """A stored session of the current project, whose run found these."""
    project = open_project()
    wizard = Wizard(project)
    wizard.prepare(Options(targets=(ORIGIN,)))
    wizard.approve()
    store = SessionStore(app_folder(project.app), wizard.session.id)
    store.save_report(
        Report(
            run_id=wizard.session.id,
            at=datetime.now(UTC),
            pages=(result().outcome,),
            coverage=result().coverage,
            findings=tuple(deliberate(sightings)),
        )
    )
    store.update(step="deliberate")
    return Wizard.resume(project, wizard.session.id)


def rules(findings):
    return sorted(finding.rule for finding in findings)


def places(findings, rule=None):
    return [place for each in findings for place in each.places if rule in (None, place.rule)]
