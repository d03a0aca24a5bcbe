headerdir = get_option('includedir') / 'weft-1'
library_version = '0.0.0'
library_c_args = ['-DWEFT_COMPILATION']
library_link_args = cc.get_supported_link_arguments(
  '-Wl,-Bsymbolic-functions', '-Wl,--exclude-libs,ALL', '-Wl,-z,nodelete',
)

subdir('host')

generator = files('../build-aux/generate.py')
generator_sources = files(
  '../build-aux/schemagen/api.py', '../build-aux/schemagen/model.py',
  '../build-aux/schemagen/names.py', '../build-aux/schemagen/tables.py',
)
schemas = {'perf': files('perf/perf_schema.py'), 'eventlog': files('eventlog/eventlog_schema.py')}
generated = []
generated_headers = []
generated_api = []
foreach name, schema : schemas
  target = custom_target(name + '-records',
    input: schema,
    output: [
      f'weft-@name@-records.h', f'weft-@name@-records.c',
      f'weft-@name@-records-private.h', f'weft-@name@-tables.c',
    ],
    command: [python, '-B', generator, '@INPUT@', 'code', '@OUTDIR@'],
    depend_files: generator_sources,
    install: true,
    install_dir: [headerdir, false, false, false],
  )
  generated += target
  generated_headers += [target[0], target[2]]
  generated_api += [target[0], target[1]]
endforeach

weft_headers = files(
  'weft.h',
  'eventlog/weft-eventlog-header.h', 'eventlog/weft-eventlog-reader.h',
  'eventlog/weft-eventlog-type.h', 'eventlog/weft-eventlog-unknown.h',
  'eventlog/weft-eventlog-writer.h',
  'export/weft-exporters.h',
  'perf/weft-perf-event.h', 'perf/weft-perf-header.h', 'perf/weft-perf-reader.h',
  'perf/weft-perf-writer.h',
  'reader/weft-format-reader.h',
  'record/weft-recorder.h',
  'report/weft-report.h',
  'symbols/weft-mapping.h', 'symbols/weft-processes.h',
  'timeline/weft-recording-importer.h',
)
weft_sources = files(
  'eventlog/weft-eventlog-decoder.c', 'eventlog/weft-eventlog-encoder.c',
  'eventlog/weft-eventlog-facts.c', 'eventlog/weft-eventlog-header.c',
  'eventlog/weft-eventlog-index.c', 'eventlog/weft-eventlog-reader.c',
  'eventlog/weft-eventlog-record.c', 'eventlog/weft-eventlog-renumber.c',
  'eventlog/weft-eventlog-source.c', 'eventlog/weft-eventlog-text.c',
  'eventlog/weft-eventlog-type.c', 'eventlog/weft-eventlog-writer.c',
  'export/weft-capture-file.c', 'export/weft-collector.c', 'export/weft-cpu-use.c',
  'export/weft-eventlog-copy.c', 'export/weft-eventlog-export.c', 'export/weft-eventlog-perf.c',
  'export/weft-exporters.c', 'export/weft-flamegraph.c', 'export/weft-folded.c',
  'export/weft-heap-chart.c', 'export/weft-names.c', 'export/weft-pprof.c',
  'export/weft-perf-cut.c', 'export/weft-perf-export.c',
  'export/weft-resampler.c', 'export/weft-svg.c', 'export/weft-syscap-symbols.c',
  'export/weft-syscap.c', 'export/weft-totals.c', 'export/weft-trace.c',
  'join/weft-align.c', 'join/weft-clock-fit.c', 'join/weft-log-survey.c', 'join/weft-pairing.c',
  'join/weft-perf-survey.c', 'join/weft-recordings.c',
  'perf/weft-perf-decoder.c', 'perf/weft-perf-event-names.c', 'perf/weft-perf-event.c',
  'perf/weft-perf-features.c', 'perf/weft-perf-file.c', 'perf/weft-perf-folder.c',
  'perf/weft-perf-header.c', 'perf/weft-perf-health.c', 'perf/weft-perf-irregular.c',
  'perf/weft-perf-reader.c', 'perf/weft-perf-record.c', 'perf/weft-perf-sample.c',
  'perf/weft-perf-sieve.c', 'perf/weft-perf-source.c', 'perf/weft-perf-tally.c',
  'perf/weft-perf-text.c', 'perf/weft-perf-tracepoints.c',
  'perf/weft-perf-encoder.c', 'perf/weft-perf-outline.c', 'perf/weft-perf-sample-encoder.c',
  'perf/weft-perf-writer-file.c', 'perf/weft-perf-writer.c',
  'reader/weft-any.c', 'reader/weft-batch.c', 'reader/weft-dump.c', 'reader/weft-feed.c',
  'reader/weft-fields.c', 'reader/weft-filtering.c', 'reader/weft-format-reader.c',
  'reader/weft-fresh-file.c',
  'reader/weft-json.c', 'reader/weft-notices.c', 'reader/weft-packing.c', 'reader/weft-sieve.c',
  'reader/weft-slice.c', 'reader/weft-sorter.c', 'reader/weft-source.c', 'reader/weft-spill.c',
  'reader/weft-summary.c', 'reader/weft-text.c', 'reader/weft-window.c',
  'record/weft-child.c', 'record/weft-counter-attr.c', 'record/weft-counters.c',
  'record/weft-outputs.c', 'record/weft-plan.c', 'record/weft-recorder.c', 'record/weft-rings.c',
  'record/weft-session-stream.c', 'record/weft-session.c', 'record/weft-snapshot.c',
  'record/weft-system.c', 'record/weft-tee.c',
  'report/weft-report-pauses.c', 'report/weft-report-samples.c', 'report/weft-report-threads.c',
  'report/weft-report.c',
  'symbols/weft-address-spaces.c', 'symbols/weft-binary.c', 'symbols/weft-demangle.c',
  'symbols/weft-dwarf.c', 'symbols/weft-elf-symbols.c', 'symbols/weft-expression.c',
  'symbols/weft-frame-table.c', 'symbols/weft-jit.c', 'symbols/weft-kernel.c',
  'symbols/weft-mapping.c', 'symbols/weft-naming-options.c', 'symbols/weft-processes-check.c',
  'symbols/weft-processes.c', 'symbols/weft-search.c', 'symbols/weft-sites.c',
  'symbols/weft-space.c', 'symbols/weft-stacks.c', 'symbols/weft-symtab.c',
  'symbols/weft-tasks.c', 'symbols/weft-unwind.c',
  'timeline/weft-ghc-attribution.c', 'timeline/weft-ghc-collections.c',
  'timeline/weft-ghc-interpreter.c', 'timeline/weft-ghc-lives.c', 'timeline/weft-ghc-messages.c',
  'timeline/weft-ghc-names.c', 'timeline/weft-ghc-profiles.c', 'timeline/weft-ghc-scheduler.c',
  'timeline/weft-ghc-tasks.c', 'timeline/weft-interpret.c', 'timeline/weft-perf-events.c',
  'timeline/weft-perf-interpreter.c', 'timeline/weft-perf-naming.c',
  'timeline/weft-perf-samples.c', 'timeline/weft-perf-switches.c',
  'timeline/weft-recording-importer.c', 'timeline/weft-stack-table.c', 'timeline/weft-timeline.c',
)

pprof_messages = custom_target('pprof-messages',
  input: 'export/weft-profile.proto',
  output: ['weft-profile.pb-c.c', 'weft-profile.pb-c.h'],
  command: [
    find_program('protoc-c'), '--proto_path', meson.current_source_dir() / 'export',
    '--c_out', '@OUTDIR@', 'weft-profile.proto',
  ],
)
resources = gnome.compile_resources('weft-resources', 'export/weft.gresource.xml',
  source_dir: 'export',
  c_name: '_weft',
)

weft_deps = [
  host_dep,
  gio_unix_dep,
  gmodule_dep,
  math_dep,
  dependency('libdw', version: '>= 0.188'),
  dependency('libelf'),
  dependency('libprotobuf-c'),
  dependency('libtraceevent'),
  dependency('libzstd'),
  dependency('sysprof-capture-4'),
  dependency('yajl'),
  dependency('zlib'),
  cc.find_library('iberty', has_headers: 'libiberty/demangle.h'),
]
weft_inc = include_directories('.', 'eventlog', 'export', 'join', 'perf', 'reader', 'record',
                               'report', 'symbols', 'timeline')

weft_lib = shared_library('weft-1', weft_sources, generated, pprof_messages, resources,
  c_args: library_c_args,
  dependencies: weft_deps,
  include_directories: [config_inc, weft_inc],
  link_with: plumbing_lib,
  link_args: library_link_args,
  gnu_symbol_visibility: 'hidden',
  version: library_version,
  install: true,
  install_rpath: '$ORIGIN',
)
install_headers(weft_headers, install_dir: headerdir)

weft_dep = declare_dependency(
  link_with: weft_lib,
  sources: generated_headers,
  include_directories: weft_inc,
  dependencies: host_dep,
)
meson.override_dependency('weft-1', weft_dep)

# For tests that reach private functions.
weft_internal_dep = declare_dependency(
  link_with: [
    static_library('weft-internal', objects: weft_lib.extract_all_objects(recursive: false),
                   build_by_default: false),
    plumbing_lib,
  ],
  sources: generated_headers,
  compile_args: library_c_args,
  include_directories: weft_inc,
  dependencies: weft_deps,
)

pkgconfig.generate(
  name: 'weft-1',
  description: 'Readers for perf recordings and GHC eventlogs',
  libraries: ['-L${libdir}', '-lweft-1'],
  requires: 'weft-host-1',
  subdirs: 'weft-1',
)
