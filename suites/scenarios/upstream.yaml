# Issues and pull requests of agent0ai/agent-zero. `replay NUMBER` runs those that name the number.
# docs/upstream.md says what each report claims and what was found.
name: ollama-restart
title: A restart with Ollama as the provider, then a chat
upstream: [1396]
about: >
  After a restart of Ollama or of Agent Zero, /api/embed is said to answer 400 because the index has
  gone stale. Does not reproduce: the index is as good after a restart, and no request carries any of it.
model: {provider: ollama, api_base: "http://alpha.test"}
steps:
  - seed
  - restart: {cache: lost}
  - recall: {via: chat}
expect: {v2.6: {outcome: intact, lost: none}}
---
name: delete-the-files
title: The workaround of deleting index.faiss and index.pkl
upstream: [1396]
about: >
  The report takes the two files for a cache and advises deleting them. That is a reset: index.pkl is the
  only copy of the memories, and the store starts empty.
model: {provider: ollama, api_base: "http://alpha.test"}
steps:
  - seed
  - damage: {file: index, how: missing}
  - damage: {file: documents, how: missing}
expect: {v2.6: {outcome: reset, lost: all}}
---
name: strict-endpoint
title: "An endpoint that refuses `encoding_format: null`"
upstream: [1429]
about: >
  Some LiteLLM versions send a null encoding_format, which strict OpenAI-compatible servers refuse with
  422. Does not reproduce with the LiteLLM that a release pins.
model: {provider: other, name: openai/all-minilm, api_base: "http://strict.test/v1"}
steps:
  - seed
  - configure: {name: openai/bge-small, via: restart}
  - recall
expect: {v2.6: {outcome: migrated, lost: none}}
---
name: oversized-memory
title: One memory is longer than the new model's 8,192 tokens
upstream: [1436]
about: >
  Texts go to the provider uncut, so a memory longer than the model's context is refused with 400.
  In a rebuild that one memory keeps the whole store from opening.
steps:
  - seed: {oversized: true}
  - configure: {provider: openai, name: text-embedding-3-small, via: restart}
  - recall
expect: {v2.6: {outcome: unopenable, lost: none}}
---
name: gateway-model-id
title: A gateway's model id, with a slash, under provider `other`
upstream: [1597]
about: >
  The id reaches LiteLLM without a provider, so LiteLLM reads its first part as one and fails with
  "LLM Provider NOT provided" before any request. The store cannot open until the name is changed.
model: {provider: other, name: openai/all-minilm}
steps:
  - seed
  - configure: {name: baai/bge-small, via: restart}
  - recall
expect: {v2.6: {outcome: refused, lost: none, embedded: 0}}
---
name: moved-host
title: The same model moves to another host, saved by model_config_set
upstream: [1479]
about: >
  model_config_set does not compare api_base, so after a change of host alone the requests go on to the
  old host until a restart.
steps:
  - seed
  - configure: {api_base: "http://mirror.test/v1", via: api}
  - recall
expect: {v2.6: {outcome: stale-endpoint, reload: false, lost: none}}
---
name: one-batch
title: A rebuild of 2,049 memories, one more than OpenAI takes at once
upstream: [1023]
about: >
  The pull request embeds in batches. Without it a rebuild sends every memory in one request, so a store
  past the provider's limit never opens.
steps:
  - seed: {count: 2049, cache: cold}
  - configure: {provider: openai, name: text-embedding-3-small, via: restart}
expect: {v2.6: {outcome: unopenable, lost: none}}
---
name: unrecorded-kwargs
title: "`dimensions` is set for text-embedding-3-large between two starts"
upstream: [1023]
about: >
  The pull request also records kwargs in embedding.json. Without that a new `dimensions` goes unnoticed,
  and the old index meets narrower queries.
model: {provider: openai, name: text-embedding-3-large}
steps:
  - seed
  - configure: {kwargs: {dimensions: 1536}, via: restart}
expect: {v2.6: {outcome: width-assertion, lost: none}}
---
name: torn-save
title: Killed between index.faiss and index.pkl while a chat saves a memory
upstream: [1797]
about: >
  A save writes the two files one after the other, and a kill in between is said to leave recall failing on
  a vector with no document. Where the index has a hash file it is worse: the next start wipes the store.
steps:
  - seed
  # The first chat imports knowledge, whose save the kill would otherwise strike.
  - recall: {via: chat}
  - kill: {write: 2}
  - add
expect: {v2.6: {outcome: wiped, lost: all, told: false, console: "index will be rebuilt"}}
