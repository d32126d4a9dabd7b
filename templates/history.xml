<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<title>{{ site.title }}: history of the rules</title>
<id>urn:sep-trace:rules:{{ feed_id }}</id>
<updated>{{ updated }}T00:00:00Z</updated>
<author><name>{{ site.title }}</name></author>
<link rel="self" href="history.xml"/>
<link rel="alternate" type="text/html" href="history.html"/>
{% for entry in entries %}
<entry>
<title>{{ entry.date }}: {{ entry.totals }}</title>
<id>urn:sep-trace:rules:{{ feed_id }}:{{ entry.id }}</id>
<updated>{{ entry.date }}T00:00:00Z</updated>
<link rel="alternate" type="text/html" href="history.html#{{ entry.id }}"/>
<content type="html">{{ entry.html }}</content>
</entry>
{% endfor %}
</feed>
