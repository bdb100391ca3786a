"""Holds what uses a language model: `enrich`, `ask`, and the endpoint, settings and prompts that they share."""
