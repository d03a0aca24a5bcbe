python_tests += [
  'model/test_answers',
]
