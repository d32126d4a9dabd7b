//= https://relay.example.org/specification/draft/channels#paging
//# A server SHOULD return at most 50 channels on one page.
check("sep-27-page-size-limit");
