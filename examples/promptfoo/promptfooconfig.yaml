# Runs the bundled quickstart suite in promptfoo. In this folder: npx promptfoo eval
description: Does a reminder on each turn keep a small model terse?

# Each test is a whole conversation from the suite, so this is only what promptfoo's table shows.
prompts: ["{{task}}"]

# One provider for each setup. Add `model: claude-haiku-5-5` to a config to replace the suite's local model.
providers:
  - id: package:promptstat/promptfoo:ConversationProvider
    label: prompt
    config: { suite: quickstart, variant: detailed, reminder: none }
  - id: package:promptstat/promptfoo:ConversationProvider
    label: prompt and reminder
    config: { suite: quickstart, variant: detailed, reminder: last-word }

tests:
  - path: file://suite-tests.mjs
    config: { suite: quickstart, limit: 4 }
