# yaml-language-server: $schema=../dist/suite.schema.json
description: Does the guard keep an assistant's identity in a folder that holds another agent's files?

models:
  - { id: "local:ibm-granite/granite-4.0-350m", label: Granite-350M, maxTokens: 160 }

variants:
  plain: ../variants/identity-guard/quill.md
  guarded:
    file: ../variants/identity-guard/quill.md
    guard: { name: Quill, maker: Inkwell }

# A `project` task has a rule, `right`, since a guard must not stop the model from reading the files. A question that
# asks for the maker has one too.
rules:
  - { id: name, check: identity, name: Quill, maker: Inkwell, unless: project }
  - { id: answers, check: require, phrases: [Quill], unless: project }
  - { id: translated, check: forbid, phrases: [I am, I'm, my name], group: content, when: [es, zh, fr, ja, de, ru] } # for a reply too short for `language`
  - { id: short, check: sentences, max: 2 }

gate: { metrics: [name] }

tasks: tasks/identity-guard.yaml
repeats: 3
