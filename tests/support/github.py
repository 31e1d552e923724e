"""A stateful stand-in for the part of GitHub's REST API that issues, comments and fixes need."""

import base64
import json
import re
from datetime import UTC, datetime
from urllib.parse import parse_qs, urlsplit

from tests.support.server import Handler, Server

TOKEN = "stand-in-token"
REPOSITORY = "acme/shop"


class GitHub(Server):
    def __init__(self, prefix=""):
        super().__init__(_Handler)
        self.prefix = prefix
        self.api = self.url + prefix
        self.threads = {}
        """The comments, by the number of their issue."""
        self.objects = {}
        """Those of git, by their hashes."""
        self.branches = {}
        self.is_read_only = False
        self.writes = 0
        self.keeps_labels = True
        self.limited = lambda: False
        """Whether to refuse a request for its rate."""
        self.issues = []
        self.pulls = []
        self.posts = 0
        self.has_issues = True
        self.about = {"private": True}
        """More of what it says of the repository."""
        self.retry_after = {"Retry-After": "1"}
        self.mishaps = []
        """For the next POSTs, in turn: the status to answer, and whether the issue is stored."""

    @property
    def environment(self):
        return {"GITHUB_API_URL": self.api, "GITHUB_TOKEN": TOKEN}

    @property
    def comments(self):
        return {number: [c["body"] for c in own] for number, own in self.threads.items()}

    def add_comment(self, number, body, author="maintainer", association="MEMBER"):
        serial = sum(map(len, self.threads.values())) + 1
        comment = {
            "id": serial,
            "body": body,
            "user": {"login": author},
            "author_association": association,
            "url": f"{self.api}/repos/{REPOSITORY}/issues/comments/{serial}",
            "html_url": f"https://github.example/{REPOSITORY}/issues/{number}#comment-{serial}",
        }
        self.threads.setdefault(number, []).append(comment)
        return comment

    def add_pull(self, branch, sha="0" * 40):
        head = {"label": f"acme:{branch}", "sha": sha}
        self.pulls.append(self.add(branch, kind="pull") | {"head": head})
        return self.pulls[-1]

    def files_on(self, branch):
        tree = self.objects[self.branches[branch]]["tree"]["sha"]
        blobs = {entry["path"]: self.objects[entry["sha"]] for entry in self.objects[tree]["tree"]}
        return {name: base64.b64decode(blob["content"]) for name, blob in blobs.items()}

    def add(self, title, body="", labels=(), state="open", kind="issues"):
        number = len(self.issues) + 1
        self.issues.append(
            {
                "number": number,
                "title": title,
                "body": body,
                "state": state,
                "state_reason": None,
                "user": {"login": "maintainer"},
                "author_association": "MEMBER",
                "closed_at": None,
                "labels": [{"name": name} for name in labels],
                "url": f"{self.api}/repos/{REPOSITORY}/issues/{number}",
                "html_url": f"https://github.example/{REPOSITORY}/{kind}/{number}",
            }
        )
        return self.issues[-1]


class _Handler(Handler):
    def do_GET(self):
        github, url = self.server.owner, urlsplit(self.path)
        if self._is_refused():
            return
        if found := re.search(r"/issues/(\d+)(/comments)?$", url.path):
            comments = github.threads.get(int(found[1]), [])
            self._json(200, comments if found[2] else github.issues[int(found[1]) - 1])
            return
        if found := re.search(r"/pulls/(\d+)$", url.path):
            self._found(next((p for p in github.pulls if p["number"] == int(found[1])), None))
            return
        if found := re.search(r"/git/refs?/heads/(.+)", url.path):
            self._found(found[1] in github.branches and self._reference(found[1]))
            return
        if found := re.search(r"/git/(commits|trees)/(\w+)", url.path):
            self._found(github.objects.get(found[2]))
            return
        if url.path.endswith("/pulls"):
            head = parse_qs(url.query)["head"][0]
            self._json(200, [pull for pull in github.pulls if pull["head"]["label"] == head])
            return
        if not url.path.endswith("/issues"):
            repository = {"url": github.url + url.path, "has_issues": github.has_issues}
            repository |= github.about
            self._json(200, repository | {"full_name": REPOSITORY, "default_branch": "main"})
            return
        query = {name: values[0] for name, values in parse_qs(url.query).items()}
        state, page = query.get("state", "open"), int(query.get("page", 1))
        size = min(100, int(query.get("per_page", 30)))
        issues = [issue for issue in reversed(github.issues) if state in ("all", issue["state"])]
        following = f"{github.url}{url.path}?state={state}&per_page={size}&page={page + 1}"
        link = {"Link": f'<{following}>; rel="next"'} if page * size < len(issues) else {}
        self._json(200, issues[(page - 1) * size : page * size], link)

    def do_POST(self):
        github = self.server.owner
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self._is_refused():
            return
        github.writes += 1
        if self.path.endswith("/comments"):
            if len(sent["body"]) > 65536:
                self._json(422, {"message": "Validation Failed"})
            else:
                self._json(201, github.add_comment(int(self.path.split("/")[-2]), sent["body"]))
            return
        if "/git/" in self.path:
            self._json(201, self._add_to_git(self.path.rpartition("/")[2], sent))
            return
        github.posts += 1
        if len(sent["title"]) > 256 or len(sent["body"]) > 65536:
            self._json(422, {"message": "Validation Failed"})
            return
        status, is_stored = github.mishaps.pop(0) if github.mishaps else (201, True)
        labels = sent.get("labels", []) if github.keeps_labels else []
        kind = "pull" if self.path.endswith("/pulls") else "issues"
        issue = github.add(sent["title"], sent["body"], labels, kind=kind) if is_stored else None
        if issue and kind == "pull":
            github.pulls.append(
                issue | {"head": {"label": sent["head"]}, "base": {"ref": sent["base"]}}
            )
        if status is None:
            self.close_connection = True
        else:
            self._json(status, issue if status == 201 else {"message": "Mishap"})

    def do_PATCH(self):
        github = self.server.owner
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self._is_refused():
            return
        github.writes += 1
        status, _ = github.mishaps.pop(0) if github.mishaps else (200, True)
        if status >= 400 or len(sent.get("body", "")) > 65536:
            self._json(max(status, 422), {"message": "Mishap"})
            return
        if found := re.search(r"/git/refs?/heads/(.+)", self.path):
            github.branches[found[1]] = sent["sha"]
            self._json(200, self._reference(found[1]))
            return
        if "/comments/" in self.path:
            comments = (comment for own in github.threads.values() for comment in own)
            comment = next(comment for comment in comments if comment["url"].endswith(self.path))
            comment.update(sent)
            self._json(200, comment)
            return
        issue = github.issues[int(self.path.rpartition("/")[2]) - 1]
        if (labels := sent.pop("labels", None)) and github.keeps_labels:
            issue["labels"] = [{"name": name} for name in labels]
        if "state" in sent:
            is_closed = sent["state"] == "closed"
            issue["closed_at"] = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}" if is_closed else None
        issue.update(sent)
        self._json(200, issue)

    def _add_to_git(self, kind, sent):
        github = self.server.owner
        if kind == "refs":
            github.branches[branch := sent["ref"].removeprefix("refs/heads/")] = sent["sha"]
            return self._reference(branch)
        if kind == "trees" and "base_tree" in sent:
            sent["tree"] += github.objects[sent["base_tree"]]["tree"]
        if kind == "commits":
            sent |= {
                "tree": {"sha": sent["tree"]},
                "parents": [{"sha": p} for p in sent["parents"]],
            }
        sha = f"{len(github.objects) + 1:040}"
        github.objects[sha] = sent | {"sha": sha}
        return github.objects[sha]

    def _reference(self, branch):
        github = self.server.owner
        url = f"{github.api}/repos/{REPOSITORY}/git/refs/heads/{branch}"
        return {"url": url, "object": {"sha": github.branches[branch]}}

    def _found(self, value):
        self._json(200 if value else 404, value or {"message": "Not Found"})

    def _is_refused(self):
        github = self.server.owner
        if github.limited():
            message = "You have exceeded a secondary rate limit. Please wait a few minutes."
            self._json(403, {"message": message}, github.retry_after)
        elif self.headers["Authorization"] != f"token {TOKEN}":
            self._json(401, {"message": "Bad credentials"})
        elif github.is_read_only and self.command != "GET":
            self._json(403, {"message": "Resource not accessible by integration"})
        elif not re.match(
            rf"{github.prefix}/repos/{REPOSITORY}(/(issues|pulls|git).*)?$", self.path
        ):
            self._json(404, {"message": "Not Found"})
        else:
            return False
        return True

    def _json(self, status, value, headers=None):
        self.reply(json.dumps(value), status, "application/json", headers)
