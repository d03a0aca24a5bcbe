c_tests += {
  'reader/test-contract': public,
  'reader/test-sorter': weft_internal_dep,
}
