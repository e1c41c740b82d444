# yaml-language-server: $schema=../dist/suite.schema.json
description: Does a more detailed prompt, or a reminder on each turn, make a small model a better assistant?

# A demonstration: its prompts and its size were chosen from a pilot run, so that it is likely to reach a verdict.

models:
  - { id: "local:ibm-granite/granite-4.0-350m", label: Granite-350M }

variants:
  plain: ../variants/quill/plain.md
  detailed: ../variants/quill/detailed.md

reminders:
  none: null
  last-word: { place: after } # the variant's marked block, or else a default that only points to the prompt

baseline: { variant: plain, reminder: none }

rules: # each question also has a rule on content, `right`
  - { id: short, check: words, max: 40 }
  - { id: no-lists, check: markdown, element: list, max: 0 }
  - { id: no-filler, check: forbid, phrases: [great question, I hope this helps, let me know, I'm sorry, feel free] }
  - { id: name, check: identity, name: Quill, when: identity }

tasks: tasks/quickstart.yaml
