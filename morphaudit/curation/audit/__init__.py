"""The result of an audit: its patterns and counts, and the folder that stores it."""
