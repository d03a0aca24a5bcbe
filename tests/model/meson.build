c_tests += {
  'model/test-builder': public,
  'model/test-profile': host_dep,
  'model/test-rates': host_dep,
  'model/test-threads': host_dep,
}
python_tests += [
  'model/test_answers',
  'model/test_layers',
]
