"""A page whose text would mean something to Textual, to a terminal or to GitHub."""

import json

from tests.support.server import page

_RAW = "[/b] input[type=text] \x1b[2J @name ``` [@click=app.quit]#12"
HOSTILE_TEXTS = _RAW.replace("\x1b", r"\x1b").split()
HOSTILE_PAGE = page(
    f'<p style="color:#bbb">{_RAW}</p><img data-note="{_RAW}">'
    f"<script>throw new Error({json.dumps(_RAW)})</script>"
)
