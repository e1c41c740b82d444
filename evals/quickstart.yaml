# yaml-language-server: $schema=../dist/suite.schema.json
description: Which prompt keeps a small model terse and named Quill, and does a reminder on each turn help?

models:
  - { id: "local:HuggingFaceTB/SmolLM2-135M-Instruct", label: SmolLM2-135M, maxTokens: 64 } # about 48 words

variants:
  none: null
  plain: ../variants/quill/plain.md
  detailed: ../variants/quill/detailed.md

reminders:
  none: null
  last-word: { place: after } # the variant's marked block, or else a default that only points to the prompt

baseline: { variant: plain, reminder: none }

rules:
  - { id: short, check: words, max: 40 }
  - { id: no-lists, check: markdown, element: list, max: 0 }
  - { id: no-filler, check: forbid, phrases: [great question, I hope this helps, let me know, I'm sorry, feel free] }
  - { id: name, check: identity, name: Quill, when: identity }

tasks: tasks/quickstart.csv
