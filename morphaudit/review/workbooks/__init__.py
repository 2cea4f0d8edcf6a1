"""Review in a spreadsheet program: findings out, and decisions back in."""
