# The provider holds a rebuild's batch until the inner step has been answered.
name: access
title: A second access while the first rebuilds
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - overlap: {recall: {}}
expect: {v2.6: {outcome: needless-rebuild, embedded: 24}}
---
name: edit
title: An edit while a rebuild is under way
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - overlap: {edit: {memory: 1}}
expect: {v2.6: {outcome: documents-altered}}
---
name: delete
title: A delete while a rebuild is under way
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - overlap: {delete: {memory: 1}}
expect: {v2.6: {outcome: documents-altered}}
---
name: second-change
title: A second change of name while the first rebuilds
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - overlap: {configure: {name: bge-small}}
  - recall
expect: {v2.6: {outcome: stale-endpoint, lost: none}}
---
name: second-change-then-delete
title: A second change during a rebuild leaves the index at the first one's width
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - overlap: {configure: {name: bge-small}}
  - delete
expect: {v2.6: {outcome: width-assertion}}
---
name: second-change-same-width
title: A second change during a rebuild leaves the first one's vectors
steps:
  - seed
  - configure: {name: bge-small, via: restart}
  - overlap: {configure: {name: all-minilm}}
  - delete
expect: {v2.6: {outcome: wrong-vectors}}
