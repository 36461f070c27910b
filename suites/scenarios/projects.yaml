# A project has a store of its own, unless isolation is off.
name: each-on-next-use
title: The global model changes, and each project rebuilds on its own next use
steps:
  - seed
  - seed: {project: work}
  - seed: {project: home}
  - configure: {name: nomic-embed-text}
  - recall: {project: work}
  - recall: {project: home, via: chat}
expect: {v2.6: {outcome: migrated, embedded: 36}}
---
name: every-area
title: After a migration, each area of a project is searched
steps:
  - seed: {project: work}
  - configure: {name: nomic-embed-text}
  - recall: {project: work, area: main}
  - recall: {project: work, area: fragments}
  - recall: {project: work, area: solutions}
  - recall: {project: work, area: skills}
expect: {v2.6: {outcome: migrated, lost: none}}
---
name: damage-stays-local
title: One project's hash is wrong, and the other stores are untouched
steps:
  - seed
  - seed: {project: work}
  - damage: {project: work, file: hash, how: wrong}
expect: {v2.6: {outcome: wiped, lost: [work-01, work-02, work-03, work-04, work-05, work-06, work-07, work-08, work-09, work-10, work-11, work-12]}}
---
name: isolation-off
title: With isolation off, a project's chat migrates the shared store
isolation: false
steps:
  - seed
  - configure: {name: nomic-embed-text}
  - recall: {project: work, via: chat}
  - add: {project: work}
expect: {v2.6: {outcome: migrated, embedded: 12}}
---
name: own-model
title: A project has its own model, and both the dashboard and a chat open it
steps:
  - seed: {project: work}
  - configure: {preset: Power, name: nomic-embed-text}
  - select: {preset: Power, project: work}
  - recall: {project: work}
  - restart
  - recall: {project: work, via: chat}
expect: {v2.6: {outcome: stale-endpoint, lost: none}}
---
name: knowledge
title: A project's knowledge file is recalled after a migration
steps:
  - seed: {project: work}
  - knowledge: {project: work}
  - configure: {name: nomic-embed-text}
  - recall: {project: work}
  - recall: {project: work, via: chat}
expect: {v2.6: {outcome: migrated, lost: none}}
