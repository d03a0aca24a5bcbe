c_tests += {
  'record/test-live': public,
  'record/test-snapshot': [support_dep, weft_internal_dep],
  'record/test-stg-walker': [support_dep, weft_internal_dep],
}
python_tests += [
  'record/test_cache',
  'record/test_haskell_stacks',
  'record/test_record',
]
