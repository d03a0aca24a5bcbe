c_tests += {
  'host/test-plugin': [host_dep, transcript_dep, dependency('libpeas-1.0', required: false, disabler: true)],
}
