"""A data set's suite of expectations: its file, how one is proposed, and how it is run."""
