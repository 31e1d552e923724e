"""Issues and pull requests. The only PyGithub code."""
