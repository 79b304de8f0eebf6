<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="assay" tests="7" failures="2" errors="1" time="1.500">
  <testsuite name="shop.orders" tests="3" failures="1" errors="0" skipped="0" timestamp="2026-01-02T03:04:05Z">
    <testcase classname="shop.orders" name="row_count">
      <system-out>rows: 10</system-out>
    </testcase>
    <testcase classname="shop.orders" name="range(amount)">
      <failure message="2 rows have &#34;amount&#34; below 0" type="range">observed: failing_rows: 2, rows: 10&#xA;failing rows:&#xA;SELECT *&#xA;FROM orders&#xA;</failure>
    </testcase>
    <testcase classname="shop.orders" name="known">
      <system-out>advisory failure: 2 rows are not listed&#xA;observed: failing_rows: 2, rows: 10&#xA;</system-out>
    </testcase>
    <system-out>rows with seq &gt;= 7</system-out>
  </testsuite>
  <testsuite name="&lt;b&gt;]]&gt;&amp;&#34;|`@team [a](b)\n\x1b" tests="3" failures="1" errors="1" skipped="1" timestamp="2026-01-02T03:04:05Z">
    <testcase classname="&lt;b&gt;]]&gt;&amp;&#34;|`@team [a](b)\n\x1b" name="sql">
      <error message="the engine rejected the query" type="sql"></error>
    </testcase>
    <testcase classname="&lt;b&gt;]]&gt;&amp;&#34;|`@team [a](b)\n\x1b" name="&lt;b&gt;]]&gt;&amp;&#34;|`@team [a](b)\n\x1b">
      <failure message="&lt;b&gt;]]&gt;&amp;&#34;|`@team [a](b)\n\x1b">observed: &lt;b&gt;]]&gt;&amp;&#34;|`@team [a](b)\n\x1b: &lt;b&gt;]]&gt;&amp;&#34;|`@team [a](b)\n\x1b&#xA;sample: id: &lt;b&gt;]]&gt;&amp;&#34;|`@team [a](b)\n\x1b&#xA;failing rows:&#xA;SELECT &#39;```&lt;/details&gt;&#39;&#xA;</failure>
    </testcase>
    <testcase classname="&lt;b&gt;]]&gt;&amp;&#34;|`@team [a](b)\n\x1b" name="&lt;b&gt;]]&gt;&amp;&#34;|`@team [a](b)\n\x1b">
      <skipped message="&lt;b&gt;]]&gt;&amp;&#34;|`@team [a](b)\n\x1b"></skipped>
    </testcase>
  </testsuite>
  <testsuite name="shop.items" tests="1" failures="0" errors="0" skipped="0" timestamp="2026-01-02T03:04:05Z">
    <testcase classname="shop.items" name="table_exists"></testcase>
  </testsuite>
</testsuites>
