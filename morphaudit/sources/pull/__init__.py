"""Downloads from GitHub, Wikimedia, Kiwix and kaikki.org, and the cache that holds them."""
