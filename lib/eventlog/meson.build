sources = files(
  'weft-eventlog-decoder.c',
  'weft-eventlog-encoder.c',
  'weft-eventlog-facts.c',
  'weft-eventlog-header.c',
  'weft-eventlog-index.c',
  'weft-eventlog-reader.c',
  'weft-eventlog-record.c',
  'weft-eventlog-renumber.c',
  'weft-eventlog-source.c',
  'weft-eventlog-text.c',
  'weft-eventlog-type.c',
  'weft-eventlog-writer.c',
)
weft_headers += files(
  'weft-eventlog-header.h',
  'weft-eventlog-reader.h',
  'weft-eventlog-type.h',
  'weft-eventlog-unknown.h',
  'weft-eventlog-writer.h',
)

schemas += {'eventlog': files('eventlog_schema.py')}
records = custom_target('eventlog-records',
  input: schemas['eventlog'],
  output: [
    'weft-eventlog-records.h', 'weft-eventlog-records.c',
    'weft-eventlog-records-private.h', 'weft-eventlog-tables.c',
  ],
  kwargs: schema_options,
)
generated_api += [records[0], records[1]]

eventlog_layer = declare_dependency(
  include_directories: '.',
  sources: [records[0], records[2]],
  dependencies: [reader_layer],
)
layers += static_library('weft-eventlog', sources, records, dependencies: eventlog_layer, kwargs: layer_options)
weft_sources += sources
