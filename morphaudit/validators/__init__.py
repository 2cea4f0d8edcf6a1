"""Frames to findings. Nothing here does I/O."""
