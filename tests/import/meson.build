stored_profiles = files(
  'fixtures/busy.syscap', 'fixtures/cpu.pb.gz', 'fixtures/heap.pb.gz', 'fixtures/marked.folded',
)
python_tests += [
  'import/test_import',
]
