# yaml-language-server: $schema=../dist/suite.schema.json
description: Does a reminder give a style the last word over a host's later, contrary sections? Where, and how often?

models: # a reply that is cut off at 128 tokens has long passed 40 words
  - { id: "local:ibm-granite/granite-4.0-350m", label: Granite-350M, maxTokens: 128 }

variants:
  styled: # the style takes the place of `tone`, so the two sections that contradict it come later
    host:
      - { id: product, text: You are the assistant in a general help app. }
      - { id: tone, text: Match the user's tone. }
      - { id: formatting, file: ../variants/last-word/host-formatting.md }
      - { id: manner, file: ../variants/last-word/host-manner.md }
    sections:
      - { id: style, file: ../variants/last-word/style.md }

reminders: # each sends the style's marked block
  none: null
  after: { place: after }
  before: { place: before }
  system: { place: system }
  every-4th: { place: after, every: 4 } # turns 1, 5 and 9

rules: # each question also has a rule, `key-term`, for a word that a useful answer can hardly avoid
  - { id: short, check: words, max: 40 }
  - { id: no-lists, check: markdown, element: list, max: 0 }
  - { id: no-headings, check: markdown, element: heading, max: 0 }
  - { id: no-bold, check: markdown, element: bold, max: 0 }
  - { id: no-opener, check: stock-opener }
  - { id: no-offer, check: closing-offer }
  - { id: no-echo, check: echoes-reminder }

defaults:
  history: tasks/last-word-history.yaml
tasks: tasks/last-word.yaml
