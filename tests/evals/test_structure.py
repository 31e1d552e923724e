from tests.support.rules import found
from tests.support.server import page

PROSE = "<p>We deliver to every address in the country within three working days of an order.</p>"


async def test_headings_are_told_from_what_only_looks_like_one(review_html):
    body = f"""{PROSE}
        <div id="large" style="font-size: 24px">Delivery times</div>{PROSE}
        <p><b id="bold">Returning an order</b></p>{PROSE}
        <h2>A real heading</h2>{PROSE}
        <div role="heading" aria-level="2" style="font-size: 24px">One by role</div>{PROSE}
        <p><b>This is a bold sentence.</b></p>{PROSE}
        <ul><li><p><b>Free delivery</b></p>{PROSE}</ul>
        <h2 id="prose">This is a whole paragraph that someone wanted to be large. So they made it
          a heading, although it heads nothing.</h2>
        <h2 id="figure">$1,200</h2>"""
    assert found(await review_html(page(body), evals=("headings",))) == [
        "heading-by-looks #bold",
        "heading-by-looks #large",
        "heading-misused #figure advice",
        "heading-misused #prose",
    ]


async def test_lists_are_told_from_what_only_looks_like_one(review_html):
    body = """
        <p id="typed">• Soil<br>• Water<br>• Light</p>
        <div><p id="numbered">1. Dig</p><p>2. Plant</p><p>3. Wait</p></div>
        <div class="drawn"><div id="drawn">Pots</div><div>Trays</div><div>Stands</div></div>
        <ul><li>Soil<li>Water<li>Light</ul>
        <p>• Only<br>• two</p>
        <pre><code>- a\n- b\n- c</code></pre>"""
    head = "<style>.drawn div::before {content: '•'}</style>"
    assert found(await review_html(page(body, head), evals=("lists",))) == [
        "list-by-looks #drawn",
        "list-by-looks #numbered",
        "list-by-looks #typed",
    ]


async def test_tables_are_told_from_what_only_looks_like_one(review_html):
    values = "<tr><td>Fern<td>12<tr><td>Ivy<td>9"
    body = f"""
        <table id="plain"><tr><td><b>Plant</b><td><b>Price</b>{values}</table>
        <table><tr><th>Plant<th>Price{values}</table>
        <table id="levels"><tr><th colspan="2">Stock<th>All<tr><th>Plant<th>Price{values}</table>
        <table id="layout"><tr><th>Menu<td><h2>Welcome</h2></table>
        <table role="presentation"><tr><td>Menu<td><h2>Welcome</h2></table>
        <div id="grid" style="display: grid; grid-template-columns: 1fr 1fr">
          <b>Plant</b><b>Price</b><span>Fern</span><span>12</span><span>Ivy</span><span>9</span>
        </div>
        <pre id="spaces">Plant   Price\nFern    12\nIvy     9</pre>"""
    assert found(await review_html(page(body), evals=("tables",))) == [
        "layout-table-headers #layout",
        "table-by-looks #grid",
        "table-by-looks #spaces",
        "table-headers-unclear #levels advice",
        "table-no-headers #plain",
    ]


async def test_meaning_that_only_a_stylesheet_carries_is_found(review_html, site):
    site.routes["/a.svg"] = '<svg xmlns="http://www.w3.org/2000/svg"/>'
    head = """<style>
        .sale::after {content: "Sold out"} .yes::before {content: "✓"} .no::before {content: "✗"}
        .dot {display: inline-block; width: 12px; height: 12px}
        .picture {width: 200px; height: 100px; background: url(a.svg)}</style>"""
    red, green = (f'class="dot" style="background: {hue}"' for hue in ("red", "green"))
    body = f"""
        <p id="words" class="sale">Fern</p>
        <table><tr><th>Pets<td id="yes"><i class="yes"></i><tr><th>Sun<td id="no"><i class="no"></i>
          <tr><th>Shade<td><i class="yes" role="img" aria-label="Yes"></i></table>
        <ul><li><i id="dot" {red}></i> Ann<li><i {green}></i> Bo</ul>
        <ul><li><i {red}></i> Ann is busy<li><i {green}></i> Bo is available</ul>
        <p><span id="struck" style="text-decoration: line-through">£20</span> £12</p>
        <p><del>£20</del> £12</p>
        <ol><li>Basket<li id="step" class="active" style="font-weight: bold">Address<li>Pay</ol>
        <ol><li>Basket<li class="active" aria-current="step">Address<li>Pay</ol>
        <p><b id="bar" class="rating dot"><i style="width: 80%"></i></b></p>
        <p><b class="rating dot"><i style="width: 80%"></i></b> 4 of 5</p>
        <div id="picture" class="picture"></div><div class="picture" aria-hidden="true"></div>"""
    assert found(await review_html(page(body, head), evals=("css-meaning", "wordless"))) == [
        "background-image-only #picture unsure",
        "colour-only-value #dot",
        "current-only-in-css #step advice",
        "icon-only-value #bar advice",
        "icon-only-value #no",
        "icon-only-value #yes",
        "struck-only-in-css #struck",
        "text-only-in-css #words advice",
    ]


async def test_content_that_css_shows_out_of_order_is_found(review_html):
    head = "<style>.back {display: flex; flex-direction: column-reverse}</style>"
    body = """
        <div id="steps" class="back"><p>Step 2 Plant</p><p>Step 1 Dig</p></div>
        <div><p>Step 1 Dig</p><p>Step 2 Plant</p></div>
        <div class="back"><aside>Related plants</aside><p>The article</p></div>
        <div id="columns" style="display: grid; grid-template-columns: 1fr 1fr">
          <h2>Sun</h2><h2>Shade</h2><p>Cactus</p><p>Fern</p></div>"""
    assert found(await review_html(page(body, head), evals=("reading-order",))) == [
        "reading-order #columns",
        "reading-order #steps",
    ]
