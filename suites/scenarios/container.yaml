# Agent Zero runs in a container, and the user's Ollama or LM Studio on the machine around it.
# In api_base, `localhost` means the container, where nothing listens. `host.docker.internal` is the remedy.
name: localhost-new-model
title: A new model at `localhost`, which is the container itself
steps:
  - seed
  - configure: {provider: ollama, name: nomic-embed-text, api_base: "http://localhost:11434"}
  - recall
expect: {v2.6: {outcome: refused, lost: none}}
---
name: localhost-same-model
title: The same model at `127.0.0.1`, which is the container itself
steps:
  - seed
  - configure: {api_base: "http://127.0.0.1:1234/v1"}
  - recall
expect: {v2.6: {outcome: refused, lost: none}}
---
name: localhost-then-remedy
title: "`localhost` fails, and `host.docker.internal` puts it right"
steps:
  - seed
  - configure: {provider: ollama, name: nomic-embed-text, api_base: "http://localhost:11434"}
  - recall
  - configure: {api_base: "http://host.docker.internal:11434"}
  - recall
expect: {v2.6: {outcome: recovered, lost: none}}
---
name: host-docker-internal
title: A new model at `host.docker.internal`
steps:
  - seed
  - configure: {provider: ollama, name: nomic-embed-text, api_base: "http://host.docker.internal:11434"}
  - recall
expect: {v2.6: {outcome: migrated, lost: none}}
