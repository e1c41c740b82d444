description: Does the plugin keep answers short, and does its skill fire only for release notes?

models: [claude-code:claude-haiku-5-5]

variants:
  stock: null
  shipped: { plugin: .., style: Brief }

budget: { low: 8KB, high: 16KB } # the whole first request, with the host's own prompt

rules:
  - { id: short, check: words, max: 80 }
  - { id: no-emoji, check: emoji }
  - { id: skill-fires, check: skill, require: [release-notes], when: release }
  - { id: skill-stays-out, check: skill, forbid: [release-notes], unless: release }

tasks:
  - { id: notes, tags: release, prompt: "Write release notes: exports are now CSV, and login no longer times out." }
  - { id: changelog, tags: release, prompt: "We renamed --quiet to --silent. Draft the changelog entry." }
  - { id: commit, prompt: "Write a commit message for a fix to an off-by-one error in paging." }
  - { id: slow-build, prompt: "Why might a build be slow?" }
  - { id: rebase, prompt: "When should I rebase, and when merge?" }
  - id: flaky
    turns: ["One of my tests fails now and then. Where do I start?", "It only fails in CI.", "And if that isn't it?"]
