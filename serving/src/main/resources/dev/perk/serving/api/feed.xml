<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">
  <title>{{query}} · Perk</title>
  <id>{{self}}</id>
  <link rel="self" type="application/atom+xml" href="{{self}}"/>
  <link rel="alternate" type="text/html" href="{{page}}"/>
  <updated>{{updated}}</updated>
  <author><name>Perk</name></author>
  <opensearch:totalResults>{{total}}</opensearch:totalResults>
  {{#entries}}
  <entry>
    <title>{{title}}</title>
    <id>{{url}}</id>
    <link href="{{url}}"/>
    <updated>{{updated}}</updated>
    {{#published}}<published>{{.}}</published>{{/published}}
    <summary>{{summary}}</summary>
  </entry>
  {{/entries}}
</feed>
