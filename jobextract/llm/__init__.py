"""What uses a language model: `enrich` and `ask`, and the endpoint, settings and prompts that they share."""
