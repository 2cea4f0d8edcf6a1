"""Letters, marks, scripts, and the edits that turn one word into another."""
