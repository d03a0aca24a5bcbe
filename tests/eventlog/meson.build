c_tests += {
  'eventlog/test-merging': public,
  'eventlog/test-reading': public,
  'eventlog/test-writing': [support_dep, weft_internal_dep],
}
python_tests += [
  'eventlog/test_schema',
]
