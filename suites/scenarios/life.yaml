# The rest of a store's life, around a change of model.
name: writes
title: Memories are added, edited and deleted around a migration
steps:
  - seed
  - add
  - edit: {memory: 2}
  - delete: {memory: 3}
  - configure: {name: nomic-embed-text}
  - add: {area: solutions}
  - edit: {memory: 4}
  - delete: {memory: 5}
  - recall
expect: {v2.6: {outcome: migrated, lost: none}}
---
name: every-area
title: After a migration, each area is searched, and a chat recalls a solution
steps:
  - seed
  - configure: {name: nomic-embed-text}
  - recall: {area: main}
  - recall: {area: fragments}
  - recall: {area: solutions}
  - recall: {area: skills}
  - recall: {area: solutions, via: chat}
expect: {v2.6: {outcome: migrated, lost: none}}
---
name: knowledge
title: Knowledge files are recalled after a migration
steps:
  - seed
  - knowledge
  - knowledge: {area: solutions}
  - configure: {name: nomic-embed-text}
  - recall
  - recall: {via: chat}
expect: {v2.6: {outcome: migrated, lost: none}}
---
name: knowledge-after-wipe
title: Knowledge is reindexed after a wipe
steps:
  - seed
  - knowledge
  - damage: {file: hash, how: wrong}
  - recall
  - reindex
expect: {v2.6: {outcome: wiped, lost: all}}
---
name: forced-rebuild-kwargs
title: A rebuild is forced after a change of kwargs
model: {provider: openai, name: text-embedding-3-small}
steps:
  - seed
  - configure: {kwargs: {dimensions: 256}}
  - damage: {file: model, how: missing}
expect: {v2.6: {outcome: width-assertion, embedded: 0}}
---
name: forced-rebuild-api-base
title: A rebuild is forced after a change of api_base
steps:
  - seed
  - configure: {api_base: "http://beta.test/v1"}
  - damage: {file: model, how: missing}
expect: {v2.6: {outcome: silent-miss, embedded: 0}}
---
name: forced-rebuild-no-cache
title: A rebuild is forced after a change of api_base, with the cache removed
steps:
  - seed
  - configure: {api_base: "http://beta.test/v1"}
  - damage: {file: model, how: missing}
  - restart: {cache: lost}
expect: {v2.6: {outcome: repaired, embedded: 12}}
---
name: pasted-name
title: The new name is pasted with quotes and a space
steps:
  - seed
  - configure: {name: '"nomic-embed-text" '}
  - recall
expect: {v2.6: {outcome: migrated}}
