c_tests += {
  'symbols/test-demangle': weft_internal_dep,
  'symbols/test-processes': public,
  'symbols/test-space': weft_internal_dep,
}
python_tests += [
  'symbols/test_binaries',
  'symbols/test_identity',
  'symbols/test_names',
]
