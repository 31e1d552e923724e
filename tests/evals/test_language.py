from tests.support.rules import found
from tests.support.server import page

ENGLISH = "We deliver to every address in the country within three working days of your order."
FRENCH = "Nous livrons toutes les commandes dans un délai de trois jours ouvrables."
ARABIC = "نقوم بتوصيل جميع الطلبات خلال ثلاثة أيام عمل."


async def test_passages_must_be_in_their_declared_language_and_direction(review_html):
    body = f"""<p>{ENGLISH}</p><p>{ENGLISH}</p>
        <p id="french">{FRENCH}</p><p lang="fr">{FRENCH}</p>
        <p id="arabic" lang="ar">{ARABIC}</p><p lang="ar" dir="rtl">{ARABIC}</p>
        <p>Rydym yn dosbarthu pob archeb o fewn tri diwrnod gwaith.</p>
        <p>Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod.</p>"""
    assert found(await review_html(page(body), evals=("language",))) == [
        "passage-language-wrong #french",
        "text-direction-wrong #arabic",
    ]


async def test_a_page_in_another_language_is_one_finding(review_html):
    report = await review_html(page(f"<p>{FRENCH}</p>" * 3), evals=("language",))
    assert found(report) == ["page-language-wrong html"]
    assert 'lang="fr"' in report.findings[0].fix


async def test_characters_that_are_used_for_their_looks_are_found(review_html):
    art = "/\\_/\\  /\\_/\\\n( o.o )( -.- )\n > ^ <  > ^ <"
    body = f"""
        <p id="spaced">W E L C O M E</p><p>A B C D E</p>
        <p id="fancy">\U0001d5e6\U0001d5ee\U0001d5f9\U0001d5f2 now on</p>
        <pre id="art">{art}</pre><pre role="img" aria-label="Cats">{art}</pre>"""
    assert found(await review_html(page(body), evals=("lettering",))) == [
        "look-alike-letters #fancy",
        "text-art #art",
        "word-spaced-out #spaced",
    ]


async def test_wording_that_needs_sight_or_a_degree_is_found(review_html):
    clause = "notwithstanding the aforementioned contractual obligations concerning indemnification"
    body = f"""
        <p id="round">To go on, press the round button.</p>
        <p>To go on, press the round button labelled Next.</p>
        <p id="red">Sold dates are shown in red.</p>
        <p id="green">Green times are free.</p><p style="color: green">09:00</p>
        <p>Purple flowers are in season.</p>
        <p id="hard">{", ".join([clause] * 8)}.</p><p>{f"{ENGLISH} " * 5}</p>"""
    assert found(await review_html(page(body), evals=("wording",))) == [
        "colour-as-key #green",
        "colour-as-key #red unsure",
        "reading-level #hard advice",
        "sensory-instruction #round",
    ]
