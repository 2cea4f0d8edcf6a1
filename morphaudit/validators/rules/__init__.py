"""One file a rule. The file's name is the rule's name, and its docstring the reference."""
