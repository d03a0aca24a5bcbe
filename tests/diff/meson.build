c_tests += {
  'diff/test-matches': [public],
  'diff/test-noise': [public, math_dep],
}
python_tests += [
  'diff/test_diff',
  'diff/test_programs',
]
