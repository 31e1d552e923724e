from tests.support.server import page


async def test_uncaught_errors_and_failed_resources_are_found_and_nothing_else(review_html, site):
    site.routes["/app.js"] = "\n\nnull.total"
    site.routes["/me"] = lambda handler: handler.reply("", 401)
    site.routes["/slow"] = lambda handler: handler.hang()
    report = await review_html(
        page(
            '<script src="/app.js"></script><script src="/gone.js"></script>'
            '<img id="one" alt="" src="/img/1.png"><img alt="" src="/img/2.png">'
            """<script>
              Promise.reject(new Error("rejected"));
              setTimeout(() => { throw "late" }, 1200);
              try { null.caught } catch (error) { console.error(error) }
              fetch("/me");
              fetch("/slow", {signal: AbortSignal.timeout(50)}).catch(() => {});
            </script>"""
        ),
        evals=("page-errors",),
    )
    assert {finding.rule for finding in report.findings} == {"uncaught-error", "failed-resource"}
    found = {finding.title: finding for finding in report.findings}
    type_error = "Uncaught TypeError: Cannot read properties of null (reading 'total')"
    assert {title: (each.verdict, each.priority) for title, each in found.items()} == {
        type_error: ("violation", "P1"),
        "Uncaught Error: rejected": ("violation", "P1"),
        "Uncaught late": ("violation", "P1"),
        "A script fails to load (404)": ("violation", "P1"),
        "An image fails to load (404)": ("violation", "P2"),
        "A request for data fails to load (401)": ("unsure", "P2"),
    }
    assert "/app.js:3:6" in found[type_error].fix
    images = found["An image fails to load (404)"].places
    assert len(images) == 2
    assert "#one" in [place.selector for place in images]


async def test_a_page_sent_for_a_missing_file_and_a_rejected_object_are_named(review_html, site):
    for name in ("/gone.png", "/gone.css"):
        site.routes[name] = lambda handler: handler.reply(page(""))
    site.routes["/mislabelled.js"] = lambda handler: handler.reply("let works")
    body = """<img alt="" src="/gone.png"><link rel="stylesheet" href="/gone.css">
        <script src="/mislabelled.js"></script>
        <script>Promise.reject({code: 5, message: "Quota exceeded"})</script>"""
    report = await review_html(page(body), evals=("page-errors",))
    assert {finding.title for finding in report.findings} == {
        "An image fails to load (a web page instead)",
        "A stylesheet fails to load (a web page instead)",
        "Uncaught Quota exceeded",
    }
