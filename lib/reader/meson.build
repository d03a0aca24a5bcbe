sources = files(
  'weft-any.c',
  'weft-batch.c',
  'weft-dump.c',
  'weft-feed.c',
  'weft-fields.c',
  'weft-format-reader.c',
  'weft-json.c',
  'weft-sieve.c',
  'weft-sorter.c',
  'weft-source.c',
  'weft-spill.c',
  'weft-summary.c',
  'weft-window.c',
)
weft_headers += files(
  'weft-format-reader.h',
)

libraries = [
  dependency('yajl'),
]

reader_layer = declare_dependency(
  include_directories: '.',
  dependencies: [base_layer, libraries],
)
layers += static_library('weft-reader', sources, dependencies: reader_layer, kwargs: layer_options)
weft_sources += sources
