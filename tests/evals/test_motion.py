import io
import wave

import pytest
from PIL import Image

from tests.support.rules import found
from tests.support.server import page

STYLE = """<style>
    @keyframes slide {to {transform: translateX(90px)}} @keyframes flash {50% {background: #000}}
    .slides, .heeds, .spinner {animation: slide 3s infinite} .once {animation: slide 2s}
    @media (prefers-reduced-motion) {.heeds {animation: none}}
    .flashes {height: 200px; animation: flash .2s steps(1) infinite}</style>"""
ROTATES = """<p id="rotates">First offer</p><p id="ends">Counting</p><script>let turn = 0;
    setInterval(() => rotates.textContent = ["One offer", "Another"][turn++ % 2], 4000);
    const timer = setInterval(() => ends.append("."), 300);
    setTimeout(clearInterval, 3000, timer)</script>"""


def gif(frames):
    first, *rest = (Image.new("L", (300, 200), shade * 90) for shade in range(frames))
    first.save(data := io.BytesIO(), "GIF", save_all=True, append_images=rest, loop=0)
    return data.getvalue()


def silence(seconds):
    with wave.open(data := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8000 * seconds)
    return data.getvalue()


async def test_lasting_motion_flashing_and_vanishing_messages_are_found(review_html, site):
    site.routes |= {"/loops.gif": gif(2), "/still.gif": gif(1)}
    body = f"""
        <p id="slides" class="slides">News</p><p id="heeds" class="heeds">More news</p>
        <p class="once">Welcome</p><div class="spinner">Saving</div>
        <div id="flashes" class="flashes"></div>{ROTATES}
        <img id="loops" src="loops.gif" alt=""><img src="still.gif" alt="">
        <p id="notice" role="alert">Your reference is 48213.</p>
        <p role="status">This one is here to stay.</p>
        <script>setTimeout(() => notice.remove(), 14000)</script>"""
    assert found(await review_html(page(body, STYLE), evals=("motion",))) == [
        "flashing #flashes",
        "message-vanishes #notice",
        "motion-unstoppable #heeds",
        "motion-unstoppable #loops",
        "motion-unstoppable #rotates",
        "motion-unstoppable #slides",
    ]


async def test_with_a_pause_button_only_the_ignored_preference_is_left(review_html):
    body = f'<p id="slides" class="slides">News</p>{ROTATES}<button>Pause</button>'
    assert found(await review_html(page(body, STYLE), evals=("motion",))) == [
        "reduced-motion-ignored #slides advice"
    ]


async def test_text_that_a_script_scrolls_is_found(review_html):
    body = """<p id="ticker">News</p><script>
        const step = (time) => { ticker.style.marginLeft = `${time / 20 % 300}px`;
          requestAnimationFrame(step) }; step(0)</script>"""
    assert found(await review_html(page(body), evals=("motion",))) == ["motion-unstoppable #ticker"]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("setTimeout(() => location = '/bye', 9e5)", ["time-limit html"]),
        ("let left = 300; setInterval(() => town.disabled = --left < 0, 1e3)", ["time-limit html"]),
        (
            "setTimeout(() => more.hidden = false, 8e5); setTimeout(() => location = '/bye', 9e5)",
            [],
        ),
        ("setInterval(async () => fetch(await '/poll'), 500)", []),
    ],
)
async def test_time_must_not_run_out_unannounced(review_html, site, script, expected):
    body = f'<input id="town"><button id="more" hidden>More time</button><script>{script}</script>'
    assert found(await review_html(page(body), evals=("time-limits",))) == expected
    assert "/bye" not in site.requests
    assert site.requests.count("/poll") < 60, "skipping half an hour must not send its 3,600 polls"


async def test_sound_and_drawings_need_controls_and_text(review_html, site):
    site.routes |= {"/long.wav": silence(5), "/short.wav": silence(1)}
    body = """
        <audio id="starts" src="long.wav" autoplay></audio><audio src="short.wav" autoplay></audio>
        <audio src="long.wav" autoplay muted></audio>
        <audio id="talk" src="long.wav" controls></audio>
        <audio src="long.wav" controls aria-describedby="words"></audio><p id="words">A hush.</p>
        <canvas id="chart"></canvas><canvas role="img" aria-label="Sales rose"></canvas>
        <script>for (const each of document.querySelectorAll("canvas"))
          each.getContext("2d").fillRect(0, 0, 50, 50)</script>
        <canvas id="blank"></canvas><canvas width="0" style="width:200px"></canvas>"""
    assert found(await review_html(page(body), evals=("media",))) == [
        "canvas-no-alternative #chart",
        "media-no-transcript #talk",
        "no-autoplay-audio #starts",
    ]


async def test_a_dialog_that_a_timer_opens_does_not_hide_the_page_from_later_checks(review_html):
    body = """<button id="drops" onfocus="this.blur()">Drops</button>
        <dialog id="offer"><button>Close</button></dialog>
        <script>setTimeout(() => offer.showModal(), 12000)</script>"""
    assert found(await review_html(page(body), evals=("motion", "keyboard"))) == [
        "focus-dropped #drops"
    ]


async def test_an_animation_that_the_page_has_called_off_is_no_motion(review_html):
    body = """<p id="ended">Was blinking</p><p id="goes">Still blinking</p><script>
        const frames = {opacity: [1, 0]};
        const blink = (each) => each.animate(frames, {duration: 2000, iterations: Infinity});
        const [first] = [ended, goes].map(blink);
        addEventListener("agentic-evals:at-rest", () => first.cancel())</script>"""
    report = await review_html(page(body), evals=("motion",))
    assert report.complete
    assert found(report) == ["motion-unstoppable #goes"]
