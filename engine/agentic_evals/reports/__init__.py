"""A review as JSON, Markdown, SARIF or HTML."""
