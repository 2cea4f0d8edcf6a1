"""Findings and decisions to corrected data, diffs and releases."""
