# yaml-language-server: $schema=../dist/suite.schema.json
description: Which sections of a prompt does a small model act on? Run it with `promptstat ablate ablation`.

models:
  - { id: "local:ibm-granite/granite-4.0-350m", label: Granite-350M, maxTokens: 128 }

variants:
  sectioned: ../variants/quill/sectioned.md

# No rule names the section "company", so the report marks it untested. Each question has a rule, `right`.
rules:
  - { id: short, check: words, max: 40, section: length }
  - { id: no-lists, check: markdown, element: list, max: 0, section: format }
  - { id: no-filler, check: forbid, phrases: [I hope this helps, let me know, I'm sorry, feel free], section: tone }
  - { id: name, check: identity, name: Quill, when: identity, section: name }

tasks: tasks/ablation.yaml
repeats: 2
