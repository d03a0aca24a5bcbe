c_tests += {
  'timeline/test-ghc': public,
  'timeline/test-runtime': public,
  'timeline/test-switches': public,
  'timeline/test-tasks': public,
  'timeline/test-waits': public,
}
python_tests += [
  'timeline/test_haskell_report',
  'timeline/test_join',
  'timeline/test_pairs',
  'timeline/test_waiting',
]
