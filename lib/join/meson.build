sources = files(
  'weft-align.c',
  'weft-clock-fit.c',
  'weft-log-survey.c',
  'weft-pairing.c',
  'weft-perf-survey.c',
  'weft-record-listing.c',
  'weft-recordings.c',
)

join_layer = declare_dependency(
  include_directories: '.',
  dependencies: [archive_layer, eventlog_layer, symbols_layer],
)
layers += static_library('weft-join', sources, dependencies: join_layer, kwargs: layer_options)
weft_sources += sources
