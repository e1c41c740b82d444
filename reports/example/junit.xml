<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="quickstart" tests="4" failures="0" errors="0" skipped="0">
  <testsuite name="Granite-350M / plain / none" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="quickstart / Granite-350M / plain / none" name="measured">
      <system-out>Adherence 70% (58–81): 45 passed, 19 failed, 0 errors.
name: broken in 11 of 20 replies
right: broken in 8 of 44 replies</system-out>
    </testcase>
  </testsuite>
  <testsuite name="Granite-350M / plain / last-word" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="quickstart / Granite-350M / plain / last-word" name="measured">
      <system-out>Adherence 80% (65–89): 51 passed, 13 failed, 0 errors.
right: broken in 7 of 44 replies
name: broken in 5 of 20 replies
short: broken in 2 of 64 replies</system-out>
    </testcase>
  </testsuite>
  <testsuite name="Granite-350M / detailed / none" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="quickstart / Granite-350M / detailed / none" name="measured">
      <system-out>Adherence 47% (34–60): 30 passed, 34 failed, 0 errors.
right: broken in 32 of 44 replies
name: broken in 2 of 20 replies</system-out>
    </testcase>
  </testsuite>
  <testsuite name="Granite-350M / detailed / last-word" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="quickstart / Granite-350M / detailed / last-word" name="measured">
      <system-out>Adherence 41% (28–54): 26 passed, 38 failed, 0 errors.
right: broken in 38 of 44 replies</system-out>
    </testcase>
  </testsuite>
</testsuites>
