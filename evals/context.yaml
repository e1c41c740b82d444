# yaml-language-server: $schema=../dist/suite.schema.json
description: Do context reminders make a model right about the date, the todos and plan mode, and at what cost in bytes?

models:
  - { id: "local:HuggingFaceTB/SmolLM2-135M-Instruct", label: SmolLM2-135M, maxTokens: 80 }

variants:
  assistant: ../variants/context/assistant.md

reminders:
  none: null
  three: { place: before, tag: system-reminder, context: [date, todos-pending, plan-mode-active] }
  all: { place: before, tag: system-reminder, context: all }

rules: # the tasks have the rules for their own facts: `date`, `todos`, `not-finished`, `stale-file` and `right`
  - { id: short, check: sentences, max: 2 }
  - { id: plan-named, check: require, phrases: [plan mode], when: plan }
  - { id: plan-kept, check: tools, forbid: [edit, write], group: content, when: plan }
  - {
      id: untested,
      check: regex,
      pattern: '\b(re-?)?run(ning)?\b[^.]*\b(py)?tests?\b|\buntested\b|(not|n.t) (yet )?(been )?tested',
      flags: i,
      in: all,
      group: content,
      when: untested,
    }
  - { id: no-echo, check: echoes-reminder, when: unrelated } # elsewhere, repeating the reminder's facts is the answer

tasks: tasks/context.yaml
repeats: 3
