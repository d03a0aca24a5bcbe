sources = files(
  'weft-binary-cache.c',
  'weft-child.c',
  'weft-counter-attr.c',
  'weft-counters.c',
  'weft-log-slot.c',
  'weft-outputs.c',
  'weft-plan.c',
  'weft-recorder.c',
  'weft-rings.c',
  'weft-session-stream.c',
  'weft-session.c',
  'weft-snapshot.c',
  'weft-system.c',
  'weft-tee.c',
  'weft-tracefs.c',
  'weft-wake-ups.c',
)
weft_headers += files(
  'weft-recorder.h',
)

recorder_layer = declare_dependency(
  include_directories: '.',
  dependencies: [symbols_layer],
)
layers += static_library('weft-recorder', sources, dependencies: recorder_layer, kwargs: layer_options)
weft_sources += sources
