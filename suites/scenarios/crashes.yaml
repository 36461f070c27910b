# The server is killed at each write of a rebuild and of a save. The titles name v2.6's order of writes.
name: rebuild-before-index
title: A rebuild is killed before the write of index.faiss
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - kill: {write: 1, when: before}
  - recall
expect: {v2.6: {outcome: recovered, lost: none}}
---
name: rebuild-during-index
title: A rebuild is killed during the write of index.faiss
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - kill: {write: 1, when: during}
  - recall
expect: {v2.6: {outcome: wiped}}
---
name: rebuild-before-documents
title: A rebuild is killed before the write of index.pkl
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - kill: {write: 2, when: before}
  - recall
expect: {v2.6: {outcome: wiped}}
---
name: rebuild-during-documents
title: A rebuild is killed during the write of index.pkl
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - kill: {write: 2, when: during}
  - recall
expect: {v2.6: {outcome: wiped}}
---
name: rebuild-before-hash
title: A rebuild is killed before the write of the hash file
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - kill: {write: 3, when: before}
  - recall
expect: {v2.6: {outcome: wiped}}
---
name: rebuild-during-hash
title: A rebuild is killed during the write of the hash file
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - kill: {write: 3, when: during}
  - recall
expect: {v2.6: {outcome: wiped}}
---
name: rebuild-before-model
title: A rebuild is killed before the write of embedding.json
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - kill: {write: 4, when: before}
  - recall
expect: {v2.6: {outcome: recovered, lost: none}}
---
name: rebuild-during-model
title: A rebuild is killed during the write of embedding.json
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - kill: {write: 4, when: during}
  - recall
expect: {v2.6: {outcome: unopenable, lost: none}}
---
name: edit-before-index
title: An edit is killed before the write of index.faiss
steps:
  - seed
  - kill: {write: 1, when: before}
  - edit
expect: {v2.6: {outcome: recovered, lost: none}}
---
name: edit-during-index
title: An edit is killed during the write of index.faiss
steps:
  - seed
  - kill: {write: 1, when: during}
  - edit
expect: {v2.6: {outcome: wiped}}
---
name: edit-before-documents
title: An edit is killed before the write of index.pkl
steps:
  - seed
  - kill: {write: 2, when: before}
  - edit
expect: {v2.6: {outcome: wiped}}
---
name: edit-during-documents
title: An edit is killed during the write of index.pkl
steps:
  - seed
  - kill: {write: 2, when: during}
  - edit
expect: {v2.6: {outcome: wiped}}
---
name: edit-before-hash
title: An edit is killed before the write of the hash file
steps:
  - seed
  - kill: {write: 3, when: before}
  - edit
expect: {v2.6: {outcome: wiped}}
---
name: edit-during-hash
title: An edit is killed during the write of the hash file
steps:
  - seed
  - kill: {write: 3, when: during}
  - edit
expect: {v2.6: {outcome: wiped}}
---
name: unhashed-edit
title: With no hash file, an edit is killed between index.faiss and index.pkl
steps:
  - seed
  - damage: {file: hash, how: missing}
  - kill: {write: 2}
  - edit
expect: {v2.6: {outcome: silent-miss, lost: none}}
---
name: unhashed-during-index
title: With no hash file, an edit is killed during the write of index.faiss
steps:
  - seed
  - damage: {file: hash, how: missing}
  - kill: {when: during}
  - edit
expect: {v2.6: {outcome: unopenable, lost: none}}
