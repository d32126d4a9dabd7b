server:
  - paging:sep-27-page-size-limit
