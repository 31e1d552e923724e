from agentic_evals.browser import find


def test_the_headless_shell_comes_first_unless_a_window_is_needed(tmp_path, monkeypatch):
    for name in ("chromium", "chromium-headless-shell"):
        (tmp_path / name).touch(mode=0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("AGENTIC_EVALS_BROWSER", raising=False)
    chrome, shell = str(tmp_path / "chromium"), str(tmp_path / "chromium-headless-shell")
    assert find.candidates()[:3] == [shell, None, chrome]
    assert find.candidates(needs_window=True)[0] == chrome
    assert shell not in find.candidates(needs_window=True)
