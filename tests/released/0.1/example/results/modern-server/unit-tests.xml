<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="paging">
    <testcase classname="paging" name="the bundled client does not parse the cursor"/>
    <testcase classname="paging" name="test_sep_27_next_cursor_on_a_full_page"/>
  </testsuite>
</testsuites>
