<rss><channel>
<item>
<title>Ferrow: Planner: Crews</title><region>Anywhere in the World</region><country>🇨🇦 Canada, 🇰🇷 Korea, Republic of, and 🇹🇹 Trinidad and Tobago</country><state>Texas</state><type>Contract</type>
<description>&lt;img src="https://example.com/logo.gif" /&gt;
&lt;p&gt;
&lt;strong&gt;Headquarters:&lt;/strong&gt; Austin, TX
&lt;br /&gt;&lt;strong&gt;URL:&lt;/strong&gt; &lt;a href="https://example.com/"&gt;https://example.com/&lt;/a&gt;
&lt;/p&gt;
&lt;p&gt;You will plan the ferry timetable and answer for the crews of two harbours.&lt;/p&gt;
&lt;p&gt;&lt;strong&gt;To apply:&lt;/strong&gt; &lt;a href="https://weworkremotely.com/remote-jobs/a"&gt;https://weworkremotely.com/remote-jobs/a&lt;/a&gt;&lt;/p&gt;
</description>
<pubDate>Sat, 10 Jan 2026 08:00:00 +0000</pubDate><expires_at>Mon, 09 Feb 2026 08:00:00 +0000</expires_at>
<guid>https://weworkremotely.com/remote-jobs/a</guid><link>https://weworkremotely.com/remote-jobs/a</link>
</item>
<item>
<title>Dispatcher</title><region>Anywhere in the World</region><country></country><state>Texas</state><type>Contract</type>
<description>&lt;p&gt;You will plan the ferry timetable and answer for the crews of two harbours.&lt;/p&gt;</description>
<pubDate>Sat, 10 Jan 2026 08:00:00 +0000</pubDate><expires_at>Mon, 09 Feb 2026 08:00:00 +0000</expires_at>
<guid>https://weworkremotely.com/remote-jobs/b</guid><link>https://weworkremotely.com/remote-jobs/b</link>
</item>
</channel></rss>
