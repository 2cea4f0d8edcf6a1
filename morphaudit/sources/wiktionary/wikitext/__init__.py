"""Reads what wikitext says without running Lua."""
