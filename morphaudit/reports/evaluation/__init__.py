"""An evaluation as text, Markdown, JSON and a page."""
