format: 1
name: every-step
title: Every key, step and option of format 1
about: Never edit the files in this folder. They stand for what users have on disk.
upstream: [759]
model: {provider: ollama, name: all-minilm, api_base: "http://alpha.test", kwargs: {timeout: 30}}
isolation: true
steps:
  - seed: {count: 6, cache: cold, oversized: false}
  - seed: {project: work}
  - backup
  - add: {text: A new memory, area: solutions}
  - edit: {memory: 2, text: Another text}
  - delete: {memory: 3}
  - knowledge: {area: fragments}
  - reindex
  - configure: {name: bge-small, via: api}
  - overlap: {recall: {area: skills}}
  - configure: {preset: Power, provider: lm_studio, api_base: "http://beta.test/v1", kwargs: {}}
  - select: {preset: Power, project: work}
  - recall: {via: chat, preset: Power}
  - fail: {with: 429, after: 1}
  - recall: {every: true}
  - heal
  - kill: {write: 2, when: during}
  - edit
  - damage: {file: hash, how: crlf, running: false}
  - restore: {without_hash: true}
  - restart: {cache: lost}
expect: {v2.6: {outcome: wiped, reload: true, lost: [m-01], told: false, console: index will be rebuilt, embedded: 0}}
