from tests.support.rules import found
from tests.support.server import page


async def test_stand_ins_are_found_and_real_text_about_them_is_not(review_html):
    body = """
        <img id="file" alt="hero_final.JPG"><img id="word" alt="Image 2">
        <img id="camera" alt="IMG_2041">
        <img alt="Image of a fern"><img alt=""><img alt="spacer" aria-hidden="true">
        <p id="object">Ships to [object Object]</p><p id="price">$NaN</p>
        <p id="key">Hello {{ user.name }}</p><p id="greeting">Welcome, undefined!</p>
        <h2 id="topic">undefined</h2><p id="filler">Lorem ipsum dolor</p>
        <p>The behaviour is undefined for a null set.</p><code>{{ name }}</code><p hidden>NaN</p>
        <iframe id="frame" title="iframe1"></iframe><iframe title="Tide times"></iframe>
        <svg><title>Untitled</title></svg>"""
    html = page(body).replace("<title>Test", "<title>Vite + React")
    assert found(await review_html(html, evals=("placeholders",))) == [
        "alt-placeholder #camera",
        "alt-placeholder #file",
        "alt-placeholder #word",
        "filler-text #filler advice",
        "frame-title-placeholder #frame",
        "leaked-value #greeting",
        "leaked-value #key",
        "leaked-value #object",
        "leaked-value #price",
        "leaked-value #topic unsure",
        "title-placeholder head > title",
    ]


async def test_a_vague_link_needs_context_and_at_aaa_a_better_name(review_html):
    before = '<nav><a id="alone" href="/">Click here</a></nav>'
    body = """
        <h2>Ferns</h2><div><a id="after-heading" href="/">Read more…</a></div>
        <p>The fees are <a id="in-sentence" href="/">here</a>.</p>
        <ul><li><b>Ferns</b><div><a id="in-item" href="/">More</a></div></li></ul>
        <div><a href="/" aria-label="Read more about ferns">Read more</a></div>
        <div><a href="/">More <img alt="ferns"></a></div><div><a href="/">More ferns</a></div>"""
    html = page(body).replace("<main>", f"{before}<main>")
    at_aa = ["link-purpose #after-heading advice", "link-purpose #alone"]
    assert found(await review_html(html, evals=("link-text",))) == at_aa
    vague = ("after-heading", "alone", "in-item", "in-sentence")
    at_aaa = [*at_aa, *(f"link-purpose-alone #{name}" for name in vague)]
    assert found(await review_html(html, evals=("link-text",), level="AAA")) == at_aaa
