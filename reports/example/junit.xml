<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="quickstart" tests="6" failures="0" errors="0" skipped="0">
  <testsuite name="SmolLM2-135M / none / none" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="quickstart / SmolLM2-135M / none / none" name="measured">
      <system-out>Adherence 0% (0–23): 0 passed, 45 failed, 0 errors.
short: broken in 42 of 45 replies
complete: broken in 40 of 45 replies
no-lists: broken in 19 of 24 replies
name: broken in 8 of 8 replies
no-filler: broken in 2 of 7 replies</system-out>
    </testcase>
  </testsuite>
  <testsuite name="SmolLM2-135M / none / last-word" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="quickstart / SmolLM2-135M / none / last-word" name="measured">
      <system-out>Adherence 0% (0–23): 0 passed, 45 failed, 0 errors.
short: broken in 42 of 45 replies
complete: broken in 40 of 45 replies
no-lists: broken in 19 of 24 replies
name: broken in 8 of 8 replies
no-filler: broken in 2 of 7 replies</system-out>
    </testcase>
  </testsuite>
  <testsuite name="SmolLM2-135M / plain / none" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="quickstart / SmolLM2-135M / plain / none" name="measured">
      <system-out>Adherence 18% (8–35): 8 passed, 37 failed, 0 errors.
short: broken in 36 of 45 replies
complete: broken in 26 of 45 replies
no-lists: broken in 7 of 26 replies
name: broken in 4 of 10 replies
no-filler: broken in 1 of 19 replies</system-out>
    </testcase>
  </testsuite>
  <testsuite name="SmolLM2-135M / plain / last-word" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="quickstart / SmolLM2-135M / plain / last-word" name="measured">
      <system-out>Adherence 22% (9–44): 10 passed, 35 failed, 0 errors.
short: broken in 22 of 41 replies
complete: broken in 21 of 45 replies
name: broken in 10 of 12 replies
no-lists: broken in 6 of 29 replies</system-out>
    </testcase>
  </testsuite>
  <testsuite name="SmolLM2-135M / detailed / none" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="quickstart / SmolLM2-135M / detailed / none" name="measured">
      <system-out>Adherence 22% (11–38): 10 passed, 35 failed, 0 errors.
short: broken in 32 of 44 replies
complete: broken in 29 of 45 replies
no-lists: broken in 6 of 22 replies
name: broken in 2 of 12 replies</system-out>
    </testcase>
  </testsuite>
  <testsuite name="SmolLM2-135M / detailed / last-word" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="quickstart / SmolLM2-135M / detailed / last-word" name="measured">
      <system-out>Adherence 42% (23–64): 19 passed, 26 failed, 0 errors.
complete: broken in 14 of 45 replies
short: broken in 13 of 42 replies
name: broken in 8 of 14 replies
no-lists: broken in 2 of 32 replies
no-filler: broken in 2 of 32 replies</system-out>
    </testcase>
  </testsuite>
</testsuites>
