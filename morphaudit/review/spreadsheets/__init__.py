"""Review in a spreadsheet: findings out, and decisions back in."""
