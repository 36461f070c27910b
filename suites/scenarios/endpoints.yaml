# Kinds of endpoint. Some of these look like failed migrations and are not.
name: chat-only-gateway
title: A gateway that serves chat and no /v1/embeddings
steps:
  - seed
  - configure: {provider: other, name: openai/bge-small, api_base: "http://chat.test/v1"}
  - recall
expect: {v2.6: {outcome: refused, lost: none}}
---
name: other-as-openai
title: Provider `other` goes out as OpenAI, with the key API_KEY_OTHER
steps:
  - seed
  - configure: {provider: other, name: openai/nomic-embed-text}
  - recall
expect: {v2.6: {outcome: migrated}}
---
name: ollama
title: Another Ollama model, through /api/embed
model: {provider: ollama, api_base: "http://alpha.test"}
steps:
  - seed
  - configure: {name: nomic-embed-text}
  - recall
expect: {v2.6: {outcome: migrated}}
---
name: ollama-with-v1
title: Ollama's api_base ends in /v1
steps:
  - seed
  - configure: {provider: ollama, name: nomic-embed-text}
  - recall
expect: {v2.6: {outcome: refused, lost: none}}
---
name: hosted
title: From text-embedding-3-small (1536) to text-embedding-3-large (3072)
model: {provider: openai, name: text-embedding-3-small}
steps:
  - seed
  - configure: {name: text-embedding-3-large}
  - recall
expect: {v2.6: {outcome: migrated}}
---
name: dimensions-refused
title: The kwarg `dimensions` for a model that LiteLLM does not allow it for
model: {provider: other, name: openai/all-minilm}
steps:
  - seed
  - configure: {kwargs: {dimensions: 128}}
  - recall
expect: {v2.6: {outcome: refused, lost: none}}
---
name: dimensions-dropped
title: The kwarg `dimensions` under lm_studio, which LiteLLM drops
steps:
  - seed
  - configure: {kwargs: {dimensions: 128}}
  - recall
expect: {v2.6: {outcome: intact}}
