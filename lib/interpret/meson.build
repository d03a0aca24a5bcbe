sources = files(
  'ghc/weft-ghc-attribution.c',
  'ghc/weft-ghc-censuses.c',
  'ghc/weft-ghc-collections.c',
  'ghc/weft-ghc-counters.c',
  'ghc/weft-ghc-crowd.c',
  'ghc/weft-ghc-evidence.c',
  'ghc/weft-ghc-holdups.c',
  'ghc/weft-ghc-interpreter.c',
  'ghc/weft-ghc-lives.c',
  'ghc/weft-ghc-main-thread.c',
  'ghc/weft-ghc-messages.c',
  'ghc/weft-ghc-names.c',
  'ghc/weft-ghc-nonmoving.c',
  'ghc/weft-ghc-open-spans.c',
  'ghc/weft-ghc-program.c',
  'ghc/weft-ghc-scheduler.c',
  'ghc/weft-ghc-span-choice.c',
  'ghc/weft-ghc-sparks.c',
  'ghc/weft-ghc-tasks.c',
  'ghc/weft-ghc-ticks.c',
  'ghc/weft-ghc-waits.c',
  'perf/weft-perf-choice.c',
  'perf/weft-perf-events.c',
  'perf/weft-perf-interpreter.c',
  'perf/weft-perf-naming.c',
  'perf/weft-perf-parcels.c',
  'perf/weft-perf-runtimes.c',
  'perf/weft-perf-samples.c',
  'perf/weft-perf-stack-health.c',
  'perf/weft-perf-switches.c',
  'perf/weft-perf-wake-ups.c',
  'perf/weft-perf-wall-clock.c',
  'weft-interpret.c',
  'weft-recording-importer.c',
  'weft-shared-stacks.c',
  'weft-timeline-samples.c',
  'weft-timeline.c',
)
weft_headers += files(
  'weft-recording-importer.h',
)

interpret_layer = declare_dependency(
  include_directories: '.',
  dependencies: [join_layer, recorder_layer],
)
layers += static_library('weft-interpret', sources, dependencies: interpret_layer, kwargs: layer_options)
weft_sources += sources
