headerdir = get_option('includedir') / 'weft-1'
library_version = '0.0.0'
library_c_args = ['-DWEFT_COMPILATION']
library_link_args = cc.get_supported_link_arguments(
  '-Wl,-Bsymbolic-functions', '-Wl,--exclude-libs,ALL', '-Wl,-z,nodelete',
)

subdir('model')
subdir('host')

gtk_dep = dependency('gtk4', version: '>= 4.8', required: get_option('viewer'))
adwaita_dep = dependency('libadwaita-1', version: '>= 1.2', required: get_option('viewer'))
source_view_dep = dependency('gtksourceview-5', version: '>= 5.6', required: get_option('viewer'))
viewer = gtk_dep.found() and adwaita_dep.found() and source_view_dep.found()
if viewer
  subdir('gtk')
endif

generator = files('../build-aux/generate.py')
schemas = {}
schema_options = {
  'command': [python, '-B', generator, '@INPUT@', 'code', '@OUTDIR@'],
  'depend_files': files(
    '../build-aux/schemagen/api.py', '../build-aux/schemagen/model.py',
    '../build-aux/schemagen/names.py', '../build-aux/schemagen/tables.py',
  ),
  'install': true,
  'install_dir': [headerdir, false, false, false],
}
generated_api = []

# Each folder is compiled by itself, and finds only the headers of the layers that it names.
layer_options = {
  'c_args': library_c_args,
  'include_directories': config_inc,
  'gnu_symbol_visibility': 'hidden',
  'build_by_default': false,
}
layers = []
weft_headers = files('weft.h', 'weft-exporters.h')
weft_sources = []

subdir('base')
subdir('reader')
subdir('perf')
subdir('eventlog')
subdir('symbols')
subdir('recorder')
subdir('archive')
subdir('join')
subdir('interpret')
subdir('rewrite')
subdir('import')
subdir('export')
subdir('analysis')

all_layers = declare_dependency(
  include_directories: '.',
  dependencies: [interpret_layer, rewrite_layer, import_layer, export_layer, analysis_layer],
)
sources = files('weft-archive-export.c', 'weft-exporters.c')
layers += static_library('weft-formats', sources, dependencies: all_layers, kwargs: layer_options)
weft_sources += sources

weft_objects = []
foreach layer : layers
  weft_objects += layer.extract_all_objects(recursive: false)
endforeach

weft_lib = shared_library('weft-1',
  objects: weft_objects,
  dependencies: all_layers,
  link_with: plumbing_lib,
  link_args: library_link_args,
  version: library_version,
  install: true,
  install_rpath: '$ORIGIN',
)
install_headers(weft_headers, install_dir: headerdir)

# It goes into other programs, which have no runtime for a sanitizer.
if host_machine.cpu_family() == 'x86_64'
  shared_module('weft-preloaded',
    'recorder/haskell/preloaded/weft-copy-stacks.c',
    'recorder/haskell/preloaded/weft-preloaded.c',
    include_directories: [config_inc, 'recorder/haskell', 'symbols/binaries'],
    dependencies: dependency('dl'),
    link_args: '-Wl,-z,now',
    override_options: 'b_sanitize=none',
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: get_option('libdir') / 'weft-1',
  )
endif

weft_dep = declare_dependency(
  link_with: weft_lib,
  dependencies: [host_dep, all_layers.partial_dependency(includes: true, sources: true)],
)
meson.override_dependency('weft-1', weft_dep)

# For tests that reach private functions.
weft_internal_dep = declare_dependency(
  link_with: [
    static_library('weft-internal', objects: weft_objects, build_by_default: false),
    plumbing_lib,
  ],
  compile_args: library_c_args,
  dependencies: all_layers,
)

pkgconfig.generate(
  name: 'weft-1',
  description: 'Readers for perf recordings and GHC eventlogs',
  libraries: weft_lib,
  requires: 'weft-host-1',
  subdirs: 'weft-1',
)
