"""Holds the built-in sources, one package each. The registry finds them by listing this package."""
