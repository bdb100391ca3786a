"""The built-in sources, a package each. They are found by listing this package."""
