c_tests += {
  'timeline/test-ghc': public,
  'timeline/test-switches': public,
  'timeline/test-tasks': public,
}
python_tests += [
  'timeline/test_join',
]
