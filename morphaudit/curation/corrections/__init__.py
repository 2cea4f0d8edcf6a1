"""Findings to corrected data: which fixes are made, and how they are written."""
