"""Faults that the language's other paradigms reveal."""
