c_tests += {
  'symbols/test-demangle': weft_internal_dep,
  'symbols/test-processes': public,
}
python_tests += [
  'symbols/test_names',
]
