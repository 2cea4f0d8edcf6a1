"""Scores inflection systems on corrected gold data, and classifies their errors."""
