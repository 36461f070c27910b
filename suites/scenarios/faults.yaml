# The provider fails, or answers 200 with something wrong. It is healed before the closing restart.
# `after: 1` lets the request for the width through, so that the fault meets the batch of documents.
name: status-401
title: The provider answers 401 during a rebuild
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - fail: {with: 401, after: 1}
  - recall
  - heal
  - recall
expect: {v2.6: {outcome: recovered, lost: none}}
---
name: status-404
title: The provider answers 404 during a rebuild
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - fail: {with: 404, after: 1}
  - recall
  - heal
  - recall
expect: {v2.6: {outcome: recovered, lost: none}}
---
name: status-429
title: The provider answers 429 during a rebuild
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - fail: {with: 429, after: 1}
  - recall
  - heal
  - recall
expect: {v2.6: {outcome: recovered, lost: none}}
---
name: status-500
title: The provider answers 500 during a rebuild
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - fail: {with: 500, after: 1}
  - recall
  - heal
  - recall
expect: {v2.6: {outcome: recovered, lost: none}}
---
name: hang
title: The provider hangs during a rebuild, and the user restarts
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - fail: {with: hang, after: 1}
  - recall
expect: {v2.6: {outcome: recovered, lost: none}}
---
name: short
title: A rebuild's reply lacks its last vector
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - fail: {with: short, after: 1}
  - recall
expect: {v2.6: {outcome: recovered, lost: none}}
---
name: nan
title: A rebuild is answered with NaN
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - fail: {with: nan, after: 1}
  - recall
expect: {v2.6: {outcome: silent-miss, lost: none}}
---
name: zero
title: A rebuild is answered with zeros
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - fail: {with: zero, after: 1}
  - recall
expect: {v2.6: {outcome: silent-miss, lost: none}}
---
name: scaled
title: A rebuild is answered with vectors that are not of unit length
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - fail: {with: scaled, after: 1}
  - recall
expect: {v2.6: {outcome: silent-miss, lost: none}}
---
name: reordered
title: A rebuild is answered with vectors out of order, with right index fields
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - fail: {with: reordered, after: 1}
  - recall
expect: {v2.6: {outcome: silent-miss, lost: none}}
---
name: other-width
title: A rebuild's batch is answered at another width, once
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - fail: {with: other-width, after: 1}
  - recall
expect: {v2.6: {outcome: width-assertion, lost: none}}
---
name: batch-limit
title: More memories than the provider takes in a batch
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - fail: {with: batch-limit}
  - recall
expect: {v2.6: {outcome: unopenable, lost: none}}
---
name: token-limit
title: One memory is longer than the provider takes
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - fail: {with: token-limit}
  - recall
expect: {v2.6: {outcome: unopenable, lost: none}}
---
name: failed-edit
title: An edit fails at the provider, and another memory is then deleted
steps:
  - seed
  - fail: {with: 500}
  - edit: {memory: 1}
  - heal
  - delete: {memory: 2}
expect: {v2.6: {outcome: documents-lost, lost: [m-01], told: false}}
---
name: failed-edit-recall
title: An edit fails at the provider, and the memory is searched for
steps:
  - seed
  - fail: {with: 500}
  - edit: {memory: 1}
  - heal
  - recall
expect: {v2.6: {outcome: silent-miss, lost: none}}
---
name: other-width-throughout
title: A whole rebuild is answered at another width
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - fail: {with: other-width}
  - delete
expect: {v2.6: {outcome: width-assertion, lost: none}}
---
name: query-other-width
title: A query is answered at another width
steps:
  - seed
  - fail: {with: other-width}
  - recall
expect: {v2.6: {outcome: unexplained-error}}
---
name: query-zero
title: A query is answered with zeros
steps:
  - seed
  - fail: {with: zero}
  - recall
expect: {v2.6: {outcome: silent-miss}}
---
name: add-nan
title: A new memory is answered with NaN
steps:
  - seed
  - fail: {with: nan}
  - add
expect: {v2.6: {outcome: silent-miss, lost: none}}
---
name: reordered-then-delete
title: A rebuild that a delete begins is answered out of order
steps:
  - seed
  - configure: {name: nomic-embed-text, via: restart}
  - fail: {with: reordered}
  - delete
expect: {v2.6: {outcome: silent-miss, lost: none}}
---
name: other-width-old-vectors
title: A batch at another width stops a rebuild for a model of the same width
steps:
  - seed
  - configure: {name: bge-small, via: restart}
  - fail: {with: other-width, after: 1}
  - delete
expect: {v2.6: {outcome: wrong-vectors, lost: none}}
