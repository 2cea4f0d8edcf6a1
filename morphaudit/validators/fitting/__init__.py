"""Fits the scorer on errors that are planted in real data."""
