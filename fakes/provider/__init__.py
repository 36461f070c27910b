"""A fake model provider: embeddings and chat, with faults."""
