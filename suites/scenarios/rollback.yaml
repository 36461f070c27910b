# Going back. `embedded` counts the stored texts sent to the provider in the whole scenario; the store has 12.
name: switch-back
title: Switching back, with the embedding cache
steps:
  - seed
  - configure: {name: nomic-embed-text}
  - recall
  - configure: {name: all-minilm}
  - recall
expect: {v2.6: {outcome: migrated, embedded: 12}}
---
name: switch-back-no-cache
title: Switching back after the container was recreated
steps:
  - seed
  - configure: {name: nomic-embed-text}
  - recall
  - restart: {cache: lost}
  - configure: {name: all-minilm}
  - recall
expect: {v2.6: {outcome: migrated, embedded: 24}}
---
name: kwargs-back
title: Taking `dimensions` out again
model: {provider: openai, name: text-embedding-3-small}
steps:
  - seed
  - configure: {kwargs: {dimensions: 256}}
  - recall
  - configure: {kwargs: {}}
  - recall
expect: {v2.6: {outcome: width-assertion, lost: none, embedded: 0}}
---
name: restore
title: A backup from before a migration is restored, then a restart
steps:
  - seed
  - backup
  - configure: {name: nomic-embed-text}
  - recall
  - restore
  - restart
  - recall
expect: {v2.6: {outcome: migrated, lost: none, embedded: 12}}
---
name: restore-running
title: A backup from before a migration is restored, with no restart
steps:
  - seed
  - backup
  - configure: {name: nomic-embed-text}
  - recall
  - restore
  - recall
expect: {v2.6: {outcome: stale-endpoint, lost: none}}
---
name: restore-after-wipe
title: A backup is restored over a wiped store, then a restart
steps:
  - seed
  - backup
  - damage: {file: documents, how: missing}
  - damage: {file: index, how: missing}
  - recall
  - restore
  - restart
  - recall
expect: {v2.6: {outcome: repaired, lost: none}}
---
name: restore-then-recall
title: A deleted memory is restored, and searched for with no restart
steps:
  - seed
  - backup
  - delete
  - restore
  - recall
expect: {v2.6: {outcome: silent-miss, lost: none}}
---
name: restore-then-write
title: A deleted memory is restored, and another is edited with no restart
steps:
  - seed
  - backup
  - delete
  - restore
  - edit: {memory: 2}
expect: {v2.6: {outcome: documents-lost, lost: [m-01], told: false}}
---
name: restore-older-release
title: A backup from a release before the hash file is restored
steps:
  - seed
  - backup
  - edit
  - restore: {without_hash: true}
expect: {v2.6: {outcome: wiped, lost: all, told: false}}
---
name: restore-then-edit-returns
title: An edit is undone by a restore, and comes back at the next save
steps:
  - seed
  - backup
  - edit
  - restore
  - delete: {memory: 2}
expect: {v2.6: {outcome: documents-altered}}
---
name: restore-then-add-returns
title: A new memory is undone by a restore, and comes back at the next save
steps:
  - seed
  - backup
  - add
  - restore
  - delete
expect: {v2.6: {outcome: documents-altered}}
---
name: restore-then-chat
title: An edit is undone by a restore, and a chat asks for the old text
steps:
  - seed
  - backup
  - edit
  - restore
  - recall: {via: chat}
expect: {v2.6: {outcome: silent-miss}}
---
name: restore-then-old-width
title: A restore goes back to a narrower model, and the next save writes the wider index
steps:
  - seed
  - backup
  - configure: {name: nomic-embed-text}
  - recall
  - restore
  - delete
expect: {v2.6: {outcome: width-assertion}}
---
name: restore-then-old-vectors
title: A restore goes back to another model, and the next save writes the newer vectors
steps:
  - seed
  - backup
  - configure: {name: bge-small}
  - recall
  - restore
  - delete
expect: {v2.6: {outcome: silent-miss}}
---
name: restore-then-extra-hit
title: A memory that a restore took away is still recalled
steps:
  - seed
  - add
  - backup
  - add
  - restore
  - recall
expect: {v2.6: {outcome: wrong-ranking}}
