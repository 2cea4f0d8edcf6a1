"""One module a command: `configure(parser)`, and `run(args)`, which does the heavy imports."""
