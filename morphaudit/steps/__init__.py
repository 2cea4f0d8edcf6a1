"""Each command's work, as a plain function that the flows and the API call too."""
