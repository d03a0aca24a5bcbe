stored_profiles = files(
  'fixtures/busy.syscap', 'fixtures/cpu.pb.gz', 'fixtures/heap.pb.gz', 'fixtures/marked.folded',
)
