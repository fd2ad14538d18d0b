<?xml version="1.0" encoding="utf-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>Perk</ShortName>
  <Description>Search the sites indexed at {{base}}</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Url type="text/html" template="{{base}}?q={searchTerms}"/>
  <Url type="application/atom+xml" template="{{base}}api/search?q={searchTerms}&amp;page={startPage?}&amp;format=atom"/>
  <Url type="application/x-suggestions+json" template="{{base}}api/suggest?q={searchTerms}&amp;format=opensearch"/>
  <Url type="application/opensearchdescription+xml" rel="self" template="{{base}}opensearch.xml"/>
</OpenSearchDescription>
