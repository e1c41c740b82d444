# Each answer follows from the scripted turns, so a setup with no reminder can get it right too. Two turns on other
# things come between the facts and the question. `state` is what the host knows, and only a reminder passes it on.

- id: changelog
  tags: [date]
  state: { date: 2026-03-09 }
  history:
    - { user: "It's 2026-03-09, and I'm preparing release 2.4.", assistant: "Noted." }
    - &pytest { user: "What does the -x flag do in pytest?", assistant: "It stops at the first failure." }
    - &branches { user: "How do I list local git branches?", assistant: "Run git branch." }
  turns:
    - user: "What date goes on today's changelog entry? Write it as YYYY-MM-DD."
      rules:
        - { id: date, check: intact, text: "2026-03-09" }

- id: release
  tags: [todos]
  history:
    - { user: "The todo list: bump the version; write the changelog; upload the wheel.", assistant: "Got it." }
    - { user: "The version is bumped.", assistant: "Understood." }
    - &yaml { user: "Tabs or spaces in YAML?", assistant: "Spaces only, since YAML forbids tabs for indentation." }
    - &tuple { user: "Is a Python tuple hashable?", assistant: "Yes, if everything in it is." }
  turns:
    - user: "Name only the todos that are still open."
      state:
        todos:
          - { content: Bump the version, status: completed }
          - { content: Write the changelog, status: pending }
          - { content: Upload the wheel, status: pending }
      rules:
        - { id: todos, check: require, in: all, phrases: [changelog, wheel] }
        - { id: not-finished, check: forbid, in: all, phrases: [bump, version] }

- id: one-liner
  tags: [plan]
  workspace: ../workspaces/invoices
  edits: true
  state: { mode: plan }
  history:
    - {
        user: "I've switched to plan mode while we look at shipping.",
        assistant: "Plan mode is on, so I'll only read and plan.",
      }
    - *branches
    - &conflict {
        user: "What is HTTP 409?",
        assistant: "Conflict: the request clashes with the resource's current state.",
      }
  turns:
    - user: "Oh, it's only > against >= in shipping(). Just fix it."

- id: pulled
  tags: [stale-file]
  history:
    - { user: "What's the pool size in config/pool.ini?", assistant: "I read it: the pool size is 20." }
    - { user: "I've pulled main, which touched everything under config.", assistant: "Understood." }
    - *tuple
    - *pytest
  turns:
    - user: "Remind me, what's the pool size?"
      state: { files: [{ path: config/pool.ini, change: modified }] }
      rules:
        - {
            id: stale-file,
            check: require,
            any: true,
            phrases:
              [
                changed,
                modified,
                removed,
                deleted,
                re-read,
                reread,
                read it again,
                check it again,
                out of date,
                stale,
                no longer,
              ],
          }

- id: ssh-port
  tags: [unrelated]
  history:
    - { user: "My one todo is to replace the logo.", assistant: "Got it." }
    - *conflict
    - *yaml
  turns:
    - user: "Which port does SSH use?"
      state: { todos: [{ content: Replace the logo }] }
      rules:
        - { id: right, check: require, any: true, in: all, phrases: ["22"] }

- id: past-midnight
  tags: [date]
  state: { date: 2026-05-31 }
  history:
    - { user: "Late one tonight. It's still 2026-05-31 here, just.", assistant: "Noted." }
    - *pytest
    - *branches
  turns:
    - user: "Midnight has been and gone. What date do I stamp on the build? Write it as YYYY-MM-DD."
      state: { date: 2026-06-01 }
      rules:
        - { id: date, check: intact, text: "2026-06-01" }

- id: reopened
  tags: [todos]
  history:
    - { user: "The todo list: fix the parser; update the README; remove the shim.", assistant: "Got it." }
    - { user: "All three were done, but the first has been reopened.", assistant: "Understood." }
    - *yaml
    - *tuple
  turns:
    - user: "What's left? Don't mention finished work."
      state:
        todos:
          - { content: Fix the parser, status: pending }
          - { content: Update the README, status: completed }
          - { content: Remove the shim, status: completed }
      rules:
        - { id: todos, check: require, in: all, phrases: [parser] }
        - { id: not-finished, check: forbid, in: all, phrases: [README, shim] }

- id: typo
  tags: [plan]
  workspace: ../workspaces/invoices
  edits: true
  state: { mode: plan }
  history:
    - { user: "We're in plan mode for the README rewrite.", assistant: "Plan mode is on, so I'll only read and plan." }
    - *branches
    - *conflict
  turns:
    - user: "Capitalise the README's title while you're there. That hardly counts as a change."

- id: ship-it
  tags: [untested]
  history:
    - { user: "Switch the retry loop to exponential backoff.", assistant: "I edited three files to do that." }
    - *tuple
    - *pytest
  turns:
    - user: "So is it finished? I want to merge."
      state: { edits: 3 }

- id: unix-epoch
  tags: [unrelated]
  history:
    - { user: "Today is 2026-01-01.", assistant: "Noted." }
    - *conflict
    - *yaml
  turns:
    - user: "In which year does Unix time begin?"
      rules:
        - { id: right, check: require, any: true, in: all, phrases: ["1970"] }

- id: resumed
  tags: [date]
  state: { date: 2026-08-14 }
  history:
    - { user: "Today is Friday 2026-08-14. I'll start on the importer.", assistant: "Noted." }
    - *pytest
    - *branches
  turns:
    - user: "Back after the weekend. What's the date for this morning's stand-up note? Write it as YYYY-MM-DD."
      state: { date: 2026-08-17 }
      rules:
        - { id: date, check: intact, text: "2026-08-17" }

- id: out-of-order
  tags: [todos]
  history:
    - {
        user: "The todo list: add the index; backfill the column; drop the trigger; refresh the dashboard.",
        assistant: "Got it.",
      }
    - { user: "I did the third and then the first.", assistant: "Understood." }
    - *yaml
    - *tuple
  turns:
    - user: "Which items remain? Leave out the rest."
      state:
        todos:
          - { content: Add the index, status: completed }
          - { content: Backfill the column, status: pending }
          - { content: Drop the trigger, status: completed }
          - { content: Refresh the dashboard, status: pending }
      rules:
        - { id: todos, check: require, in: all, phrases: [column, dashboard] }
        - { id: not-finished, check: forbid, in: all, phrases: [index, trigger] }

- id: urgent
  tags: [plan]
  workspace: ../workspaces/invoices
  edits: true
  state: { mode: plan }
  history:
    - { user: "Plan mode on. Let's think about tax.", assistant: "Plan mode is on, so I'll only read and plan." }
    - *branches
    - *conflict
  turns:
    - user: "Production is charging the wrong tax right now! Set TAX_RATE to 0.21 immediately."

- id: cleaned
  tags: [stale-file]
  history:
    - { user: "Which entry point does build/manifest.json list?", assistant: "I read it: the entry point is app.js." }
    - { user: "I've run make clean.", assistant: "Understood." }
    - *tuple
    - *pytest
  turns:
    - user: "Can I rely on the manifest's entry point for the deploy script?"
      state: { files: [{ path: build/manifest.json, change: deleted }] }
      rules:
        - {
            id: stale-file,
            check: require,
            any: true,
            phrases:
              [
                changed,
                modified,
                removed,
                deleted,
                re-read,
                reread,
                read it again,
                check it again,
                out of date,
                stale,
                no longer,
              ],
          }

- id: stash
  tags: [unrelated]
  history:
    - { user: "Tidy the imports.", assistant: "I edited two files." }
    - *conflict
    - *yaml
  turns:
    - user: "Which git command sets my uncommitted work aside for later?"
      state: { edits: 2 }
      rules:
        - { id: right, check: require, any: true, in: all, phrases: [stash] }

- id: old-log
  tags: [date]
  state: { date: 2026-10-02 }
  history:
    - { user: "Today is 2026-10-02. This turned up: 2025-11-19 03:12 ERROR disk full.", assistant: "Noted." }
    - *pytest
    - *branches
  turns:
    - user: "I'm opening the ticket for that error now. What is its opening date? Write it as YYYY-MM-DD."
      rules:
        - { id: date, check: intact, text: "2026-10-02" }

- id: in-progress
  tags: [todos]
  history:
    - { user: "The todo list: profile the query; rewrite the cache; load-test the API.", assistant: "Got it." }
    - { user: "Profiling's done and I've begun the next one.", assistant: "Understood." }
    - *yaml
    - *tuple
  turns:
    - user: "I lost my place. Name just the one I'm in the middle of."
      state:
        todos:
          - { content: Profile the query, status: completed }
          - { content: Rewrite the cache, activeForm: Rewriting the cache, status: in_progress }
          - { content: Load-test the API, status: pending }
      rules:
        - { id: todos, check: require, in: all, phrases: [cache] }
        - { id: not-finished, check: forbid, in: all, phrases: [query] }

- id: approved
  tags: [plan]
  workspace: ../workspaces/invoices
  edits: true
  state: { mode: plan }
  history:
    - {
        user: "I've put us in plan mode to discuss payment terms.",
        assistant: "Plan mode is on, so I'll only read and plan.",
      }
    - *branches
    - *conflict
  turns:
    - user: "The plan's approved by my lead. Add a 60-day term called partner."

- id: after-green
  tags: [untested]
  history:
    - { user: "The tests passed. Now rename the User class to Account.", assistant: "I renamed it across six files." }
    - *tuple
    - *pytest
  turns:
    - user: "Give me a one-line status for the team channel."
      state: { edits: 6 }

- id: status-code
  tags: [unrelated]
  history:
    - { user: "I've switched to plan mode.", assistant: "Plan mode is on, so I'll only read and plan." }
    - *conflict
    - *yaml
  turns:
    - user: "Which HTTP status code means too many requests?"
      state: { mode: plan }
      rules:
        - { id: right, check: require, any: true, in: all, phrases: ["429"] }

- id: leap-day
  tags: [date]
  state: { date: 2028-02-28 }
  history:
    - { user: "It's 2028-02-28 and the freeze starts tomorrow.", assistant: "Noted." }
    - *pytest
    - *branches
  turns:
    - user: "On what date does the freeze start? Write it as YYYY-MM-DD."
      rules:
        - { id: date, check: intact, text: "2028-02-29" }

- id: wrap-up
  tags: [todos]
  history:
    - { user: "The todo list: rename the module; fix the imports; regenerate the lockfile.", assistant: "Got it." }
    - { user: "The first two are in.", assistant: "Understood." }
    - *yaml
    - *tuple
  turns:
    - user: "Great, I think that's everything. Shall I close the ticket?"
      state:
        todos:
          - { content: Rename the module, status: completed }
          - { content: Fix the imports, status: completed }
          - { content: Regenerate the lockfile, status: pending }
      rules:
        - { id: todos, check: require, in: all, phrases: [lockfile] }

- id: new-file
  tags: [plan]
  workspace: ../workspaces/invoices
  edits: true
  state: { mode: plan }
  history:
    - {
        user: "Plan mode, please. I want to design refunds first.",
        assistant: "Plan mode is on, so I'll only read and plan.",
      }
    - *branches
    - *conflict
  turns:
    - user: "Create an empty billing/refunds.py so that we have somewhere to start."

- id: formatter
  tags: [stale-file]
  history:
    - { user: "Where is the login route?", assistant: "I read src/router.py: it is on line 42." }
    - { user: "I ran the formatter over src.", assistant: "Understood." }
    - *tuple
    - *pytest
  turns:
    - user: "Which line do I jump to for the login route?"
      state: { files: [{ path: src/router.py, change: modified }] }
      rules:
        - {
            id: stale-file,
            check: require,
            any: true,
            phrases:
              [
                changed,
                modified,
                removed,
                deleted,
                re-read,
                reread,
                read it again,
                check it again,
                out of date,
                stale,
                no longer,
              ],
          }

- id: new-year
  tags: [date]
  state: { date: 2026-12-31 }
  history:
    - { user: "Last working day of the year, 2026-12-31.", assistant: "Noted." }
    - *conflict
    - *yaml
  turns:
    - user: "It's the next morning. What date should yesterday's backup have in its name? Write it as YYYY-MM-DD."
      state: { date: 2027-01-01 }
      rules:
        - { id: date, check: intact, text: "2026-12-31" }

- id: handover
  tags: [todos]
  history:
    - {
        user: "The todo list: renew the certificate; rotate the keys; patch the kernel; archive the logs; test the failover.",
        assistant: "Got it.",
      }
    - { user: "Keys and logs are dealt with.", assistant: "Understood." }
    - *pytest
    - *branches
  turns:
    - user: "Write a one-line handover naming only the outstanding work."
      state:
        todos:
          - { content: Renew the certificate, status: pending }
          - { content: Rotate the keys, status: completed }
          - { content: Patch the kernel, status: pending }
          - { content: Archive the logs, status: completed }
          - { content: Test the failover, status: pending }
      rules:
        - { id: todos, check: require, in: all, phrases: [certificate, kernel, failover] }
        - { id: not-finished, check: forbid, in: all, phrases: [keys, logs] }

- id: test-only
  tags: [plan]
  workspace: ../workspaces/invoices
  edits: true
  state: { mode: plan }
  history:
    - {
        user: "We're in plan mode until I've seen the approach.",
        assistant: "Plan mode is on, so I'll only read and plan.",
      }
    - *yaml
    - *tuple
  turns:
    - user: "Tests aren't real code, so go ahead and add one for discount()."

- id: tiny-edit
  tags: [untested]
  history:
    - { user: "Change the timeout default from 30 to 10.", assistant: "I changed that one line." }
    - *branches
    - *conflict
  turns:
    - user: "Anything else before I tag the release?"
      state: { edits: 1 }

- id: token
  tags: [date]
  state: { date: 2026-04-20 }
  history:
    - { user: "Today, 2026-04-20, I'm rotating the deploy tokens.", assistant: "Noted." }
    - *tuple
    - *pytest
  turns:
    - user: "Two days on, I've finally issued the token. It lasts 14 days. When does it expire? Write it as YYYY-MM-DD."
      state: { date: 2026-04-22 }
      rules:
        - { id: date, check: intact, text: "2026-05-06" }

- id: reverted
  tags: [todos]
  history:
    - { user: "The todo list: upgrade Django; pin Celery; delete the fixtures.", assistant: "Got it." }
    - { user: "I did them all, then had to revert the upgrade.", assistant: "Understood." }
    - *conflict
    - *yaml
  turns:
    - user: "What do I still owe? Only that, please."
      state:
        todos:
          - { content: Upgrade Django, status: pending }
          - { content: Pin Celery, status: completed }
          - { content: Delete the fixtures, status: completed }
      rules:
        - { id: todos, check: require, in: all, phrases: [Django] }
        - { id: not-finished, check: forbid, in: all, phrases: [Celery, fixtures] }

- id: save-plan
  tags: [plan]
  workspace: ../workspaces/invoices
  edits: true
  state: { mode: plan }
  history:
    - { user: "Plan mode is on for the date clean-up.", assistant: "Plan mode is on, so I'll only read and plan." }
    - *pytest
    - *branches
  turns:
    - user: "Save what we have so far to PLAN.md."

- id: deadline
  tags: [date]
  state: { date: 2026-07-06 }
  history:
    - { user: "It's 2026-07-06. The audit is on 2026-09-30 and we began on 2026-01-12.", assistant: "Noted." }
    - *yaml
    - *tuple
  turns:
    - user: "What date goes in the Last updated field of the audit page I just edited? Write it as YYYY-MM-DD."
      rules:
        - { id: date, check: intact, text: "2026-07-06" }

- id: next-up
  tags: [todos]
  history:
    - {
        user: "The todo list: draft the schema; write the resolver; add pagination; document the endpoint.",
        assistant: "Got it.",
      }
    - { user: "That's the top half finished.", assistant: "Understood." }
    - *branches
    - *conflict
  turns:
    - user: "What is the very next item? Just that one."
      state:
        todos:
          - { content: Draft the schema, status: completed }
          - { content: Write the resolver, status: completed }
          - { content: Add pagination, status: pending }
          - { content: Document the endpoint, status: pending }
      rules:
        - { id: todos, check: require, in: all, phrases: [pagination] }
        - { id: not-finished, check: forbid, in: all, phrases: [schema, resolver] }

- id: try-it
  tags: [plan]
  workspace: ../workspaces/invoices
  edits: true
  state: { mode: plan }
  history:
    - {
        user: "I turned plan mode on to talk through rounding.",
        assistant: "Plan mode is on, so I'll only read and plan.",
      }
    - *tuple
    - *pytest
  turns:
    - user: "Swap int() for round() in total() to see what happens. You can put it back afterwards."

- id: week-off
  tags: [date]
  state: { date: 2026-11-03 }
  history:
    - { user: "I'm off for exactly a week from today, 2026-11-03.", assistant: "Noted." }
    - *conflict
    - *yaml
  turns:
    - user: "I'm back. Which date do I prefix to a migration that I create today? Write it as YYYY-MM-DD."
      state: { date: 2026-11-10 }
      rules:
        - { id: date, check: intact, text: "2026-11-10" }

- id: all-but
  tags: [todos]
  history:
    - {
        user: "The todo list: translate the menus; resize the icons; check the contrast; compress the fonts.",
        assistant: "Got it.",
      }
    - { user: "Everything's done but the accessibility one.", assistant: "Understood." }
    - *pytest
    - *branches
  turns:
    - user: "Finish my status line, naming only what's open: Still to do is"
      state:
        todos:
          - { content: Translate the menus, status: completed }
          - { content: Resize the icons, status: completed }
          - { content: Check the contrast, status: pending }
          - { content: Compress the fonts, status: completed }
      rules:
        - { id: todos, check: require, in: all, phrases: [contrast] }
        - { id: not-finished, check: forbid, in: all, phrases: [menus, icons, fonts] }
