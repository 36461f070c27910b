# Real local models, from the shipped default, all-MiniLM-L6-v2 (width 384).
# They need the sentence-transformers extra, and the reference or a real target. See docs/local-models.md.
name: to-mpnet
title: The default local model to all-mpnet-base-v2 (768)
model: {provider: huggingface, name: sentence-transformers/all-MiniLM-L6-v2, api_base: ""}
steps:
  - seed
  - configure: {name: sentence-transformers/all-mpnet-base-v2}
  - recall: {every: true}
expect: {v2.6: {outcome: migrated, reload: true, lost: none}}
---
name: to-same-width
title: The default local model to all-MiniLM-L12-v2 (384 too)
model: {provider: huggingface, name: sentence-transformers/all-MiniLM-L6-v2, api_base: ""}
steps:
  - seed
  - configure: {name: sentence-transformers/all-MiniLM-L12-v2}
  - recall: {every: true}
expect: {v2.6: {outcome: migrated, reload: true, lost: none}}
---
name: to-hosted-1536
title: The default local model to text-embedding-3-small (1536)
model: {provider: huggingface, name: sentence-transformers/all-MiniLM-L6-v2, api_base: ""}
steps:
  - seed
  - configure: {provider: openai, name: text-embedding-3-small, api_base: "http://alpha.test/v1"}
  - recall: {every: true}
expect: {v2.6: {outcome: migrated, reload: true, lost: none, embedded: 12}}
---
name: to-hosted-3072
title: The default local model to text-embedding-3-large (3072)
model: {provider: huggingface, name: sentence-transformers/all-MiniLM-L6-v2, api_base: ""}
steps:
  - seed
  - configure: {provider: openai, name: text-embedding-3-large, api_base: "http://alpha.test/v1"}
  - recall: {every: true}
expect: {v2.6: {outcome: migrated, reload: true, lost: none, embedded: 12}}
---
name: api-base-ignored
title: An api_base for a local model is never asked
about: The endpoint serves a model of this name, with other vectors. The closing restart loads the setting anew.
model: {provider: huggingface, name: sentence-transformers/all-MiniLM-L6-v2, api_base: ""}
steps:
  - seed
  - configure: {api_base: "http://alpha.test/v1"}
  - recall
expect: {v2.6: {outcome: intact, reload: true, lost: none, embedded: 0}}
---
name: kwargs-filtered
title: kwargs that would shorten a local model's vectors are dropped
about: sentence-transformers itself would obey truncate_dim, and would refuse dimensions.
model: {provider: huggingface, name: sentence-transformers/all-MiniLM-L6-v2, api_base: ""}
steps:
  - seed
  - configure: {kwargs: {truncate_dim: 128, dimensions: 128}}
  - recall
expect: {v2.6: {outcome: intact, reload: true, lost: none}}
---
name: leave-by-provider
title: Another provider with the same name leaves the local path
model: {provider: huggingface, name: sentence-transformers/all-MiniLM-L6-v2, api_base: ""}
steps:
  - seed
  - configure: {provider: lm_studio, api_base: "http://alpha.test/v1"}
  - recall
expect: {v2.6: {outcome: migrated, reload: true, lost: none, embedded: 12}}
---
name: stay-under-other
title: Provider other with the same name stays local, whatever the api_base
model: {provider: huggingface, name: sentence-transformers/all-MiniLM-L6-v2, api_base: ""}
steps:
  - seed
  - configure: {provider: other, api_base: "http://alpha.test/v1"}
  - recall
expect: {v2.6: {outcome: intact, reload: true, lost: none, embedded: 0}}
---
name: leave-by-name
title: A name without sentence-transformers/ leaves the local path, here for an endpoint that refuses
about: >
  The request goes to the api_base in the format of Hugging Face's inference API, which the fake provider
  answers with 404. Without input_type, LiteLLM would first ask huggingface.co what kind of model it is.
model: {provider: huggingface, name: sentence-transformers/all-MiniLM-L6-v2, api_base: ""}
steps:
  - seed
  - configure: {name: all-MiniLM-L12-v2, api_base: "http://alpha.test/embed", kwargs: {input_type: feature-extraction}}
  - recall
expect: {v2.6: {outcome: refused, reload: true, lost: none}}
---
name: stay-without-prefix
title: The default model's name without its prefix stays local
about: The api_base and input_type keep a release that does leave the local path on the fake provider.
model: {provider: huggingface, name: sentence-transformers/all-MiniLM-L6-v2, api_base: ""}
steps:
  - seed
  - configure: {name: all-MiniLM-L6-v2, api_base: "http://alpha.test/embed", kwargs: {input_type: feature-extraction}}
  - recall
expect: {v2.6: {outcome: intact, reload: true, lost: none}}
