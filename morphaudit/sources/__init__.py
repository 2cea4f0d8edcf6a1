"""Files and downloads, read into frames."""
