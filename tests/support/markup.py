"""Small faults, and the answers of an API, to build pages from."""

import json


def icon_button(shape="M0 0h9v9z", attributes=""):
    return f'<button {attributes}><svg width="24" height="24"><path d="{shape}"/></svg></button>'


UNNAMED = icon_button()


def faint(text, colour="#aaa"):
    return f'<p class="caption" style="color:{colour}">{text}</p>'


def answer(data, status=200, after=0, headers=None):
    def reply(handler):
        handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
        handler.server.owner.closing.wait(after)
        handler.reply(json.dumps(data), status, "application/json", headers)

    return reply


def post(path, body):
    return (
        f"fetch('{path}', {{method: 'POST', headers: {{'Content-Type': 'application/json'}}, "
        f"body: JSON.stringify({body})}}).then((reply) => reply.json())"
    )


def rules_in(report):
    return sorted({each.rule for each in report.findings if each.verdict == "violation"})
