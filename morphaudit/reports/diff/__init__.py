"""A diff as text, Markdown, JSON and a page."""
