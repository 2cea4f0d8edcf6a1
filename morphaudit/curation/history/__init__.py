"""What changed from one scheduled audit to the next."""
