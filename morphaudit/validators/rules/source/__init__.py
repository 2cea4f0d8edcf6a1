"""Faults that an outside source reveals."""
