"""Opens the tables, and defines the filters that choose their rows."""
