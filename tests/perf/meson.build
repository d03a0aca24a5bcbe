c_tests += {
  'perf/test-containers': [public, dependency('libzstd')],
  'perf/test-events': public,
  'perf/test-records': public,
  'perf/test-samples': public,
  'perf/test-writer': public,
}
python_tests += [
  'perf/test_against_perf',
  'perf/test_rewrite',
]
