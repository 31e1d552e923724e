import requests

from agentic_evals.browser.folder_server import serve


def test_only_a_folders_visible_files_are_served_and_only_to_loopback(workspace):
    (workspace / "a.js").write_text("1")
    (workspace / ".env").write_text("SECRET=1")
    with serve(str(workspace)) as origin:
        assert requests.get(f"{origin}/a.js").headers["Content-Type"] == "text/javascript"
        assert requests.get(f"{origin}/.env").status_code == 404
        assert requests.get(f"{origin}/").status_code == 404
        assert requests.get(f"{origin}/a.js", headers={"Host": "rebound.test"}).status_code == 404
