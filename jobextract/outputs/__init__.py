"""Ways to hand the tables on: exported files, the static site, the API and PostgreSQL."""
