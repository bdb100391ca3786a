"""Runs the stages over shards: whole or not at all, and again only when input or code changed."""
