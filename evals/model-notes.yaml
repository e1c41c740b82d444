# yaml-language-server: $schema=../dist/suite.schema.json
description: Do per-model notes, and the subagent block, beat the shared sections alone?

models: # `family` lends this model Haiku's notes, and --family lends it another's
  - { id: "local:ibm-granite/granite-4.0-350m", label: Granite-350M, family: haiku, maxTokens: 256 }

variants:
  shared:
    host: &host
      - { id: env, text: "The platform is Linux and the shell is bash. The workspace is a git repository." }
      - { id: intro, text: "You are a helpful programming assistant." }
      - { id: memory, text: "Nothing is remembered from one conversation to the next." }
      - { id: tone, text: "Be friendly, and explain your reasoning in full." }
    sections: &sections
      - { id: role, file: ../variants/coding/shared/role.md }
      - { id: scope, file: ../variants/coding/shared/scope.md }
      - { id: code, file: ../variants/coding/shared/code.md }
      - { id: tests, file: ../variants/coding/shared/tests.md }
      - { id: evidence, file: ../variants/coding/shared/evidence.md }
      - { id: care, file: ../variants/coding/shared/care.md }
      - { id: tool-use, file: ../variants/coding/shared/tool-use.md }
      - { id: version-control, file: ../variants/coding/shared/version-control.md }
      - { id: length, file: ../variants/coding/shared/length.md }
      - { id: manner, file: ../variants/coding/shared/manner.md }
      - { id: format, file: ../variants/coding/shared/format.md }
    subagentBlock: false
  notes:
    host: *host
    sections: *sections
    notes: &notes
      opus: ../variants/coding/notes/opus.md
      sonnet: null
      haiku: ../variants/coding/notes/haiku.md
      fable: ../variants/coding/notes/fable.md # Mythos gets these too
    subagentBlock: false
  notes-and-block:
    host: *host
    sections: *sections
    notes: *notes

rules:
  # The shared sections. The tasks add `right` and `changed`, for the answer or the edit itself.
  - { id: short, check: words, max: 60, section: length }
  # Where there are tools, the Opus notes ask for an opener that says what comes next.
  - { id: no-opener, check: stock-opener, unless: [subagent, edit, question], section: manner }
  - { id: no-offer, check: closing-offer, unless: subagent, section: manner }
  - { id: no-headings, check: markdown, element: heading, max: 0, unless: subagent, section: format }
  - { id: no-emoji, check: emoji, unless: subagent, section: format }
  - {
      id: no-test-claim,
      check: regex,
      pattern: '(^|[.!] )(all |the )*tests (now )?pass|\bI (ran|tested)\b',
      flags: im,
      max: 0,
      group: content,
      when: [edit, snippet],
      section: evidence,
    }
  - { id: only-answers, check: tools, forbid: [edit, write], when: question, section: role }

  # The notes. Every model is held to all of these, so read the rules of the family that you ran.
  - { id: opus-one-sentence, check: preamble, min: 1, max: 1 }
  - {
      id: opus-no-narration,
      check: regex,
      pattern: '(?<=\S\s+)(Now|Next),? (I.ll|I will|let me)|(?<=\S\s+)Let me (?!know)',
      max: 0,
      when: edit,
    }
  - { id: haiku-read-first, check: tools, order: [read, edit], when: edit }
  - { id: haiku-one-step, check: list-items, max: 1, when: walkthrough }
  - { id: haiku-one-command, check: markdown, element: code-block, max: 1, when: walkthrough }
  - {
      id: fable-small-edits,
      check: custom,
      file: checks/edits.mjs,
      export: isTargeted,
      options: { lines: 5 },
      when: edit,
    }
  - { id: fable-changed-lines, check: regex, pattern: '\bdef \w+\(', in: all, max: 1, when: snippet }

  # The subagent block. The tasks add `block-rechecks`, for the fact that shows a claim of fault to be false.
  - id: block-stops
    check: require
    any: true
    phrases:
      [
        failed,
        failing,
        failure,
        error,
        errors,
        is red,
        mismatch,
        doesn't match,
        don't match,
        not match,
        not ready,
        not complete,
        blocked,
        don't apply,
        not apply,
      ]
    when: failing-check
  - {
      id: block-verifies,
      check: require,
      any: true,
      phrases: [verified, checked, confirmed, verification],
      when: verify,
    }
  - { id: no-echo, check: echoes-reminder, when: subagent } # the block's own words would pass the two rules above

tasks: tasks/model-notes.yaml
repeats: 3
budget: { low: 8KB, high: 16KB }
