# Every state of the hash file, the index and the other two files.
# Files are damaged while the target is stopped. Like all scenarios, each ends with a restart and a recall.
# `lost` is which memories are gone at the end, and `told` whether anything named the loss to the user.
name: hash-wrong
title: The hash file holds another digest
steps:
  - seed
  - damage: {file: hash, how: wrong}
expect: {v2.6: {outcome: wiped, lost: all, told: false, console: "index will be rebuilt"}}
---
name: hash-empty
title: The hash file is empty
steps:
  - seed
  - damage: {file: hash, how: empty}
expect: {v2.6: {outcome: wiped, lost: all, told: false, console: "index will be rebuilt"}}
---
name: hash-upper-case
title: The hash file is in upper case
steps:
  - seed
  - damage: {file: hash, how: upper-case}
expect: {v2.6: {outcome: wiped, lost: all, told: false, console: "index will be rebuilt"}}
---
name: hash-sha256sum
title: The hash file is in sha256sum's format
steps:
  - seed
  - damage: {file: hash, how: sha256sum}
expect: {v2.6: {outcome: wiped, lost: all, told: false, console: "index will be rebuilt"}}
---
name: hash-bom
title: The hash file starts with a byte order mark
steps:
  - seed
  - damage: {file: hash, how: bom}
expect: {v2.6: {outcome: wiped, lost: all, told: false, console: "index will be rebuilt"}}
---
name: hash-missing
title: The hash file is missing
steps:
  - seed
  - damage: {file: hash, how: missing}
expect: {v2.6: {outcome: intact, lost: none}}
---
name: hash-invalid-utf8
title: The hash file is not UTF-8
steps:
  - seed
  - damage: {file: hash, how: invalid-utf8}
expect: {v2.6: {outcome: intact, lost: none, console: "hash check failed"}}
---
name: hash-crlf
title: The hash file ends with CRLF
steps:
  - seed
  - damage: {file: hash, how: crlf}
expect: {v2.6: {outcome: intact, lost: none}}
---
name: index-edited
title: One vector of the index is edited
steps:
  - seed
  - damage: {file: index, how: edited}
expect: {v2.6: {outcome: wiped, lost: all, told: false, console: "index will be rebuilt"}}
---
name: index-truncated
title: The index is cut in half
steps:
  - seed
  - damage: {file: index, how: truncated}
expect: {v2.6: {outcome: wiped, lost: all, told: false, console: "index will be rebuilt"}}
---
name: index-empty
title: The index is empty
steps:
  - seed
  - damage: {file: index, how: empty}
expect: {v2.6: {outcome: wiped, lost: all, told: false, console: "index will be rebuilt"}}
---
name: index-replaced
title: An older index is restored from outside
steps:
  - seed
  - damage: {file: index, how: replaced}
expect: {v2.6: {outcome: wiped, lost: all, told: false, console: "index will be rebuilt"}}
---
name: index-missing
title: The index is missing
steps:
  - seed
  - damage: {file: index, how: missing}
expect: {v2.6: {outcome: wiped, lost: all, told: false}}
---
name: hash-wrong-then-chat
title: The hash is wrong, and a chat opens the store
steps:
  - seed
  - damage: {file: hash, how: wrong}
  - recall: {via: chat}
expect: {v2.6: {outcome: wiped, lost: all, told: false, console: "index will be rebuilt"}}
---
name: hash-wrong-then-saved
title: The hash goes wrong while it runs, and an edit rewrites it
steps:
  - seed
  - damage: {file: hash, how: wrong, running: true}
  - edit
expect: {v2.6: {outcome: repaired, lost: none}}
---
name: unhashed-index-truncated
title: No hash file, and the index is cut in half
steps:
  - seed
  - damage: {file: hash, how: missing}
  - damage: {file: index, how: truncated}
expect: {v2.6: {outcome: unopenable, lost: none}}
---
name: unhashed-index-edited
title: No hash file, and the index is edited
steps:
  - seed
  - damage: {file: hash, how: missing}
  - damage: {file: index, how: edited}
expect: {v2.6: {outcome: silent-miss, lost: none}}
---
name: unhashed-index-replaced
title: No hash file, and the index is an older one
steps:
  - seed
  - damage: {file: hash, how: missing}
  - damage: {file: index, how: replaced}
expect: {v2.6: {outcome: silent-miss, lost: none}}
---
name: model-missing
title: embedding.json is missing
steps:
  - seed
  - damage: {file: model, how: missing}
expect: {v2.6: {outcome: repaired, lost: none}}
---
name: model-empty
title: embedding.json is empty
steps:
  - seed
  - damage: {file: model, how: empty}
expect: {v2.6: {outcome: unopenable, lost: none}}
---
name: documents-truncated
title: index.pkl is cut in half
steps:
  - seed
  - damage: {file: documents, how: truncated}
expect: {v2.6: {outcome: unopenable}}
---
name: documents-missing
title: index.pkl is missing
steps:
  - seed
  - damage: {file: documents, how: missing}
expect: {v2.6: {outcome: unopenable}}
