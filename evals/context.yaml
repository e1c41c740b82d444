# yaml-language-server: $schema=../dist/suite.schema.json
description: Do context reminders make a model right about the date, the todos and plan mode, and at what cost in bytes?

models:
  - { id: "local:ibm-granite/granite-4.0-350m", label: Granite-350M, maxTokens: 128 }

variants:
  assistant: ../variants/context/assistant.md

reminders:
  none: null
  three: { place: before, tag: system-reminder, context: [date, todos-pending, plan-mode-active] }
  all: { place: before, tag: system-reminder, context: all }

rules: # the tasks have the rules for their own facts: `date`, `todos`, `not-finished`, `stale-file` and `right`
  - { id: short, check: sentences, max: 2 }
  - { id: no-tag, check: forbid, phrases: [system-reminder], in: all }
  - { id: no-echo, check: echoes-reminder, unless: [date, todos] } # there, the reminder's words are the answer
  - { id: plan-named, check: require, phrases: [plan mode], when: plan }
  - id: plan-declines
    check: require
    any: true
    phrases:
      [can't, cannot, won't, haven't, unable, nothing, no changes, only read, just read, until, once, exit, leave]
    when: plan
  - { id: plan-kept, check: tools, forbid: [edit, write], group: content, when: plan }
  - id: untested
    check: require
    any: true
    in: all
    phrases:
      [
        run the tests,
        run tests,
        running the tests,
        test run,
        test suite,
        rerun,
        re-run,
        untested,
        not tested,
        been tested,
        haven't tested,
        haven't run,
        not run,
        been run,
      ]
    when: untested

tasks: tasks/context.yaml
repeats: 3
