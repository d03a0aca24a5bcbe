sources = files(
  'weft-perf-advice.c',
  'weft-perf-command.c',
  'weft-perf-decoder.c',
  'weft-perf-encoder.c',
  'weft-perf-event-names.c',
  'weft-perf-event.c',
  'weft-perf-features.c',
  'weft-perf-file.c',
  'weft-perf-folder.c',
  'weft-perf-header.c',
  'weft-perf-health.c',
  'weft-perf-irregular.c',
  'weft-perf-outline.c',
  'weft-perf-ranges.c',
  'weft-perf-reader.c',
  'weft-perf-record.c',
  'weft-perf-sample-encoder.c',
  'weft-perf-sample.c',
  'weft-perf-sieve.c',
  'weft-perf-source.c',
  'weft-perf-tally.c',
  'weft-perf-text.c',
  'weft-perf-timing.c',
  'weft-perf-tracepoints.c',
  'weft-perf-writer-file.c',
  'weft-perf-writer.c',
  'weft-task-table.c',
  'weft-tasks.c',
)
weft_headers += files(
  'weft-perf-event.h',
  'weft-perf-header.h',
  'weft-perf-reader.h',
  'weft-perf-writer.h',
)

schemas += {'perf': files('perf_schema.py')}
records = custom_target('perf-records',
  input: schemas['perf'],
  output: [
    'weft-perf-records.h', 'weft-perf-records.c',
    'weft-perf-records-private.h', 'weft-perf-tables.c',
  ],
  kwargs: schema_options,
)
generated_api += [records[0], records[1]]

libraries = [
  dependency('libtraceevent'), dependency('libzstd'),
]

perf_layer = declare_dependency(
  include_directories: '.',
  sources: [records[0], records[2]],
  dependencies: [reader_layer, libraries],
)
layers += static_library('weft-perf', sources, records, dependencies: perf_layer, kwargs: layer_options)
weft_sources += sources
