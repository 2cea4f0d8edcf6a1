"""Compares a file with its outside sources, once their conventions are lined up."""
