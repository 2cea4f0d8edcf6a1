"""Audit and curation pipeline for UniMorph."""

__version__ = "0.1.0"
