"""The news of a scheduled run, and the page of all runs."""
