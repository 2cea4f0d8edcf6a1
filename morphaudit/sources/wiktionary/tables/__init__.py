"""The reader of rendered inflection tables: markup -> grid -> layout -> forms with features."""
