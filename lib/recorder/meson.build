sources = files(
  'haskell/weft-bpf-assembler.c',
  'haskell/weft-bpf-program.c',
  'haskell/weft-bpf-sampler.c',
  'haskell/weft-code-file.c',
  'haskell/weft-code-maps.c',
  'haskell/weft-haskell-stacks.c',
  'haskell/weft-haskell-unwinder.c',
  'haskell/weft-log-support.c',
  'haskell/weft-preload.c',
  'haskell/weft-sample-layout.c',
  'haskell/weft-signal-sampler.c',
  'haskell/weft-stg-walker.c',
  'haskell/weft-target-memory.c',
  'haskell/weft-thread-event.c',
  'haskell/weft-tracer.c',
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
  include_directories: ['.', 'haskell'],
  dependencies: [symbols_layer, dependency('libbpf', version: '>= 1.0')],
)
layers += static_library('weft-recorder', sources, dependencies: recorder_layer, kwargs: layer_options)
weft_sources += sources
