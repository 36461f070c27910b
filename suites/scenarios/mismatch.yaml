# The mismatch table: one field of the embedding model changes, by each route.
# Unless a row says otherwise, it starts on lm_studio/all-minilm (width 384) at http://alpha.test/v1.
# `expect` states what v2.6 does. `reload` is whether the save made it drop its open stores.
name: provider-ui
title: Another provider, by the UI's Save
steps:
  - seed
  - configure: {provider: ollama, api_base: "http://beta.test", via: ui}
  - recall
expect: {v2.6: {outcome: migrated, reload: true, lost: none}}
---
name: provider-api
title: Another provider, by model_config_set
steps:
  - seed
  - configure: {provider: ollama, api_base: "http://beta.test", via: api}
  - recall
expect: {v2.6: {outcome: migrated, reload: true, lost: none}}
---
name: provider-restart
title: Another provider, by the file and a restart
steps:
  - seed
  - configure: {provider: ollama, api_base: "http://beta.test", via: restart}
  - recall
expect: {v2.6: {outcome: migrated, reload: false, lost: none}}
---
name: name-same-width-ui
title: Another name, same width, by the UI's Save
steps:
  - seed
  - configure: {name: bge-small, via: ui}
  - recall
expect: {v2.6: {outcome: migrated, reload: true, lost: none}}
---
name: name-same-width-api
title: Another name, same width, by model_config_set
steps:
  - seed
  - configure: {name: bge-small, via: api}
  - recall
expect: {v2.6: {outcome: migrated, reload: true, lost: none}}
---
name: name-same-width-restart
title: Another name, same width, by the file and a restart
steps:
  - seed
  - configure: {name: bge-small, via: restart}
  - recall
expect: {v2.6: {outcome: migrated, reload: false, lost: none}}
---
name: name-other-width-ui
title: Another name, other width, by the UI's Save
steps:
  - seed
  - configure: {name: nomic-embed-text, via: ui}
  - recall
expect: {v2.6: {outcome: migrated, reload: true, lost: none}}
---
name: name-other-width-api
title: Another name, other width, by model_config_set
steps:
  - seed
  - configure: {name: nomic-embed-text, via: api}
  - recall
expect: {v2.6: {outcome: migrated, reload: true, lost: none}}
---
name: name-other-width-restart
title: Another name, other width, by the file and a restart
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - recall
expect: {v2.6: {outcome: migrated, reload: false, lost: none}}
---
name: kwargs-ui
title: kwargs only (dimensions), by the UI's Save
model: {provider: openai, name: text-embedding-3-small}
steps:
  - seed
  - configure: {kwargs: {dimensions: 256}, via: ui}
  - recall
expect: {v2.6: {outcome: width-assertion, reload: true, lost: none}}
---
name: kwargs-api
title: kwargs only (dimensions), by model_config_set
model: {provider: openai, name: text-embedding-3-small}
steps:
  - seed
  - configure: {kwargs: {dimensions: 256}, via: api}
  - recall
expect: {v2.6: {outcome: width-assertion, reload: true, lost: none}}
---
name: kwargs-restart
title: kwargs only (dimensions), by the file and a restart
model: {provider: openai, name: text-embedding-3-small}
steps:
  - seed
  - configure: {kwargs: {dimensions: 256}, via: restart}
  - recall
expect: {v2.6: {outcome: width-assertion, reload: false, lost: none}}
---
name: api-base-same-width-ui
title: api_base only, same width, by the UI's Save
steps:
  - seed
  - configure: {api_base: "http://beta.test/v1", via: ui}
  - recall
expect: {v2.6: {outcome: silent-miss, reload: true, lost: none}}
---
name: api-base-same-width-api
title: api_base only, same width, by model_config_set
steps:
  - seed
  - configure: {api_base: "http://beta.test/v1", via: api}
  - recall
expect: {v2.6: {outcome: stale-endpoint, reload: false, lost: none}}
---
name: api-base-same-width-restart
title: api_base only, same width, by the file and a restart
steps:
  - seed
  - configure: {api_base: "http://beta.test/v1", via: restart}
  - recall
expect: {v2.6: {outcome: silent-miss, reload: false, lost: none}}
---
name: api-base-other-width-ui
title: api_base only, other width, by the UI's Save
steps:
  - seed
  - configure: {api_base: "http://narrow.test/v1", via: ui}
  - recall
expect: {v2.6: {outcome: width-assertion, reload: true, lost: none}}
---
name: api-base-other-width-api
title: api_base only, other width, by model_config_set
steps:
  - seed
  - configure: {api_base: "http://narrow.test/v1", via: api}
  - recall
expect: {v2.6: {outcome: stale-endpoint, reload: false, lost: none}}
---
name: api-base-other-width-restart
title: api_base only, other width, by the file and a restart
steps:
  - seed
  - configure: {api_base: "http://narrow.test/v1", via: restart}
  - recall
expect: {v2.6: {outcome: width-assertion, reload: false, lost: none}}
---
name: kwargs-dimensions
title: Shorter vectors through `dimensions`, then a chat
upstream: [759]
about: >
  A chat fails inside FAISS while it recalls memories, because the query is not as wide as the index.
model: {provider: openai, name: text-embedding-3-small}
steps:
  - seed
  - configure: {kwargs: {dimensions: 256}}
  - recall: {via: chat}
expect: {v2.6: {outcome: width-assertion, reload: true, console: "assert d == self.d"}}
---
name: name-then-chat
title: Another name, then a chat
steps:
  - seed
  - configure: {name: nomic-embed-text}
  - recall: {via: chat}
expect: {v2.6: {outcome: migrated, reload: true, lost: none}}
---
name: name-every-memory
title: Another name, then a search for each memory
steps:
  - seed
  - configure: {name: nomic-embed-text}
  - recall: {every: true}
expect: {v2.6: {outcome: migrated, embedded: 12}}
---
name: provider-same-vectors
title: Another provider for the very same model
steps:
  - seed
  - configure: {provider: ollama, api_base: "http://alpha.test"}
  - recall
expect: {v2.6: {outcome: needless-rebuild, lost: none}}
---
name: kwargs-harmless
title: kwargs that leave the vectors alone
steps:
  - seed
  - configure: {kwargs: {timeout: 30}}
  - recall
expect: {v2.6: {outcome: intact, reload: true, embedded: 0}}
---
name: api-base-mirror
title: api_base only, to a mirror of the same model
steps:
  - seed
  - configure: {api_base: "http://mirror.test/v1"}
  - recall
expect: {v2.6: {outcome: intact, reload: true, embedded: 0}}
---
name: nothing
title: Save with nothing changed
steps:
  - seed
  - configure
  - recall
expect: {v2.6: {outcome: intact, reload: false, embedded: 0}}
