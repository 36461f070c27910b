# Presets, and the scopes that select them.
name: edit-reaches-projects
title: Editing a preset reaches a project that uses it
steps:
  - seed
  - seed: {project: work}
  - configure: {preset: Power, name: all-minilm}
  - select: {preset: Power}
  - select: {preset: Power, project: work}
  - configure: {preset: Power, name: nomic-embed-text}
  - recall
  - recall: {project: work, via: chat}
expect: {v2.6: {outcome: migrated, reload: true, embedded: 24}}
---
name: select-global
title: Selecting another preset changes the embedder
steps:
  - seed
  - configure: {preset: Power, name: nomic-embed-text}
  - recall
  - select: {preset: Power}
  - recall
expect: {v2.6: {outcome: migrated, reload: true}}
---
name: no-embedding-block
title: A preset with no embedding block inherits Default's
steps:
  - seed
  - configure: {preset: Efficiency}
  - select: {preset: Efficiency}
  - recall
expect: {v2.6: {outcome: intact, embedded: 0}}
---
name: inherited-change
title: A preset with no embedding block follows a change to Default
steps:
  - seed
  - configure: {preset: Efficiency}
  - select: {preset: Efficiency}
  - configure: {name: nomic-embed-text}
  - recall
expect: {v2.6: {outcome: migrated, embedded: 12}}
---
name: inherits-api-base
title: A preset with only provider and name inherits Default's api_base
model: {api_base: "http://beta.test/v1"}
steps:
  - seed
  - configure: {preset: Power, provider: other, name: openai/bge-small}
  - select: {preset: Power}
  - recall
expect: {v2.6: {outcome: migrated}}
---
name: select-for-chat
title: One chat chooses a preset with another embedder, then the dashboard is used
steps:
  - seed
  - configure: {preset: Power, name: nomic-embed-text}
  - recall: {via: chat, preset: Power}
  - recall
expect: {v2.6: {outcome: stale-endpoint, lost: none}}
---
name: select-for-project
title: A project selects a preset with another embedder, and a chat uses it
about: >
  The chat migrates the store rightly. After the closing restart the dashboard turns it back to the global model.
steps:
  - seed: {project: work}
  - configure: {preset: Power, name: nomic-embed-text}
  - select: {preset: Power, project: work}
  - recall: {project: work, via: chat}
expect: {v2.6: {outcome: stale-endpoint, lost: none}}
---
name: chat-flips-store
title: One chat chooses a wider embedder, and the global store stays at its width
steps:
  - seed
  - configure: {preset: Power, name: nomic-embed-text}
  - recall: {via: chat, preset: Power}
  - delete
expect: {v2.6: {outcome: width-assertion}}
---
name: chat-flips-store-same-width
title: One chat chooses another embedder, and the global store keeps its vectors
steps:
  - seed
  - configure: {preset: Power, name: bge-small}
  - recall: {via: chat, preset: Power}
  - delete
expect: {v2.6: {outcome: wrong-vectors}}
