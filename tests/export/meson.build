c_tests += {
  'export/test-syscap': [public, dependency('sysprof-capture-4')],
}
python_tests += [
  'export/test_firefox',
  'export/test_formats',
]
