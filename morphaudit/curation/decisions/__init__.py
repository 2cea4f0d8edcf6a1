"""Reviewers' decisions: how they are stored, and which findings they apply to."""
