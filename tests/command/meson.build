python_tests += [
  'command/test_archive',
  'command/test_batch',
  'command/test_command',
  'command/test_files',
  'command/test_health',
]
