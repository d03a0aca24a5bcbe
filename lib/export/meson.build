sources = files(
  'weft-capture-file.c',
  'weft-collector.c',
  'weft-cpu-use.c',
  'weft-diff-flamegraph.c',
  'weft-export.c',
  'weft-firefox-json.c',
  'weft-firefox-tables.c',
  'weft-firefox.c',
  'weft-flamegraph.c',
  'weft-flames.c',
  'weft-folded.c',
  'weft-heap-chart.c',
  'weft-pprof.c',
  'weft-printer.c',
  'weft-resampler.c',
  'weft-svg.c',
  'weft-syscap-symbols.c',
  'weft-syscap.c',
  'weft-trace.c',
)
weft_headers += files(
  'weft-diff-flamegraph.h',
)

pprof_messages = custom_target('pprof-messages',
  input: 'weft-profile.proto',
  output: ['weft-profile.pb-c.c', 'weft-profile.pb-c.h'],
  command: [
    find_program('protoc-c'), '--proto_path', meson.current_source_dir(),
    '--c_out', '@OUTDIR@', 'weft-profile.proto',
  ],
)
resources = gnome.compile_resources('weft-resources', 'weft.gresource.xml', c_name: '_weft')

libraries = [
  dependency('libprotobuf-c'), dependency('sysprof-capture-4'), dependency('yajl'),
  dependency('zlib'),
]

export_layer = declare_dependency(
  include_directories: '.',
  dependencies: [base_layer, libraries],
)
layers += static_library('weft-export', sources, pprof_messages, resources, dependencies: export_layer, kwargs: layer_options)
weft_sources += sources
