version_parts = meson.project_version().split('.')
version_h = configure_file(
  input: 'weft-version.h.in',
  output: 'weft-version.h',
  configuration: {'MAJOR': version_parts[0], 'MINOR': version_parts[1], 'MICRO': version_parts[2]},
  install_dir: headerdir,
)

host_headers = files(
  'weft-error.h', 'weft-exporter.h', 'weft-filter.h', 'weft-frame.h', 'weft-host.h',
  'weft-importer.h', 'weft-input.h', 'weft-job.h', 'weft-lifetime.h', 'weft-notice.h',
  'weft-pause.h',
  'weft-plugin.h', 'weft-reader.h', 'weft-record.h', 'weft-registry.h', 'weft-sink.h',
  'weft-span.h', 'weft-types.h', 'weft-live-reader.h', 'weft-recording-options.h',
)
host_sources = files(
  'weft-builder.c', 'weft-event-choice.c', 'weft-job-parts.c',
  'weft-error.c', 'weft-exporter.c', 'weft-filter.c', 'weft-frame.c', 'weft-growth.c',
  'weft-importer.c', 'weft-input.c', 'weft-job-async.c', 'weft-job-save.c', 'weft-job.c',
  'weft-lifetime.c', 'weft-notice.c', 'weft-reader-open.c', 'weft-reader-operations.c',
  'weft-pause.c',
  'weft-reader.c', 'weft-record.c', 'weft-registry.c', 'weft-relay.c', 'weft-sink.c',
  'weft-unpacker.c', 'weft-live-reader.c', 'weft-recording-options.c', 'weft-version.c',
)
host_enums = gnome.mkenums_simple('weft-enum-types',
  sources: files(
    'weft-error.h', 'weft-filter.h', 'weft-frame.h', 'weft-importer.h', 'weft-reader.h',
    'weft-recording-options.h', 'weft-sink.h', 'weft-span.h',
    'weft-notice.h', 'weft-pause.h',
  ) + model_enum_headers,
  decorator: 'WEFT_AVAILABLE_IN_1_0',
  header_prefix: '#include "weft-version.h"',
  install_header: true,
  install_dir: headerdir,
)
host_inc = include_directories('.')

# Private helpers that both libraries link and neither exports.
plumbing_lib = static_library('weft-plumbing',
  'weft-channel.c', 'weft-expansion.c', 'weft-filtering.c', 'weft-frame-table.c',
  'weft-scratch.c', 'weft-foreign.c', 'weft-output-file.c', 'weft-ids.c', 'weft-names.c',
  'weft-stack-table.c', version_h, host_enums[1],
  c_args: library_c_args,
  dependencies: gio_dep,
  include_directories: config_inc,
  gnu_symbol_visibility: 'hidden',
)

# Compiled apart, so that it does not find the model's headers.
interfaces_lib = static_library('weft-interfaces', host_sources, host_enums[1],
  c_args: library_c_args,
  dependencies: [gio_dep, gio_unix_dep, gmodule_dep],
  include_directories: config_inc,
  gnu_symbol_visibility: 'hidden',
)

host_lib = shared_library('weft-host-1', model_sources, host_enums,
  objects: interfaces_lib.extract_all_objects(recursive: false),
  c_args: library_c_args,
  dependencies: [gio_dep, gio_unix_dep, gmodule_dep, math_dep],
  include_directories: [config_inc, model_inc],
  link_with: plumbing_lib,
  link_args: library_link_args,
  gnu_symbol_visibility: 'hidden',
  version: library_version,
  install: true,
)
install_headers(host_headers, model_headers, install_dir: headerdir)

host_dep = declare_dependency(
  link_with: host_lib,
  sources: host_enums[1],
  include_directories: [host_inc, model_inc],
  dependencies: gio_dep,
  variables: {'plugindir': plugindir},
)
meson.override_dependency('weft-host-1', host_dep)

pkgconfig.generate(
  name: 'weft-host-1',
  description: 'Interfaces for programs that load Weft plugins',
  libraries: host_lib,
  requires: 'gio-2.0 >= 2.74',
  subdirs: 'weft-1',
  variables: ['plugindir=${libdir}/weft-1/plugins'],
)
