"""What a release records, and the gate that it must pass."""
