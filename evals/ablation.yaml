# yaml-language-server: $schema=../dist/suite.schema.json
description: Which sections of a prompt does a small model act on? Run it with `promptstat ablate ablation`.

models:
  - { id: "local:HuggingFaceTB/SmolLM2-135M-Instruct", label: SmolLM2-135M, maxTokens: 96 }

variants:
  sectioned: ../variants/quill/sectioned.md

# No rule names the section "company", so the report marks it untested.
rules:
  - { id: short, check: words, max: 40, section: length }
  - { id: no-lists, check: markdown, element: list, max: 0, section: format }
  - { id: no-filler, check: forbid, phrases: [I hope this helps, let me know, I'm sorry, feel free], section: tone }
  - { id: name, check: identity, name: Quill, when: identity, section: name }

tasks: tasks/ablation.csv
