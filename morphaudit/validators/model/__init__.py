"""The learnt model: evidence on each row, a fitted scorer, and the story that explains a fault."""
