<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<title>{{siteName}}</title>
<id>{{url}}</id>
<author><name>{{siteName}}</name></author>
<updated>{{updated}}</updated>
{{#entries}}
<entry><title>{{title}}</title><id>{{url}}</id><link href="{{url}}"/><updated>{{updated}}</updated></entry>
{{/entries}}
</feed>
