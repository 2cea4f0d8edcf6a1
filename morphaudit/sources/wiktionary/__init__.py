"""Readers of Wiktionary, one for each kind of dump. Each gives a `reading.Reading`."""
