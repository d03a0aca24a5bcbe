c_tests += {
  'record/test-live': public,
  'record/test-snapshot': [support_dep, weft_internal_dep],
}
python_tests += [
  'record/test_cache',
  'record/test_record',
]
