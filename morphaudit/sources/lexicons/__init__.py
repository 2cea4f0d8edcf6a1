"""Dictionaries that were made apart from Wiktionary."""
