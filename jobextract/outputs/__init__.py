"""Hands the tables on as exported files, a static site, an API or a PostgreSQL database."""
