project('weft', 'c',
  version: '1.1.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

fs = import('fs')
gnome = import('gnome')
i18n = import('i18n')
pkgconfig = import('pkgconfig')
cc = meson.get_compiler('c')

prefix = get_option('prefix')
libdir = prefix / get_option('libdir')
localedir = prefix / get_option('localedir')
pkgdatadir = prefix / get_option('datadir') / 'weft-1'
plugindir = libdir / 'weft-1' / 'plugins'

config = configuration_data()
config.set_quoted('GETTEXT_PACKAGE', 'weft')
config.set_quoted('G_LOG_DOMAIN', 'Weft')
config.set_quoted('PACKAGE_VERSION', meson.project_version())
config.set_quoted('WEFT_LOCALEDIR', localedir)
config.set_quoted('WEFT_PLUGINDIR', plugindir)
configure_file(output: 'config.h', configuration: config)
config_inc = include_directories('.')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  cc.get_supported_arguments(
    '-Wno-unused-parameter', '-Wno-missing-field-initializers', '-Wmissing-prototypes',
    '-Wshadow', '-Wformat=2', '-Wno-format-nonliteral', '-Wvla', '-fno-semantic-interposition',
  ),
  language: 'c',
)

gio_dep = dependency('gio-2.0', version: '>= 2.74')
gio_unix_dep = dependency('gio-unix-2.0')
gmodule_dep = dependency('gmodule-no-export-2.0')
math_dep = cc.find_library('m')

# The first python3 on PATH is often a private one without PyGObject.
introspection = get_option('introspection').allowed()
python = find_program('python3', '/usr/bin/python3')
if introspection
  python = find_program(run_command('build-aux/find-python', check: true).stdout().strip())
endif

subdir('lib')
subdir('plugin')
if introspection
  subdir('introspection')
  subdir('docs/reference')
elif get_option('reference').enabled()
  error('The reference is made from the GIR, so it needs the option introspection')
else
  meson.add_devenv({'WEFT_PLUGIN_PATH': plugin_build_dir}, method: 'prepend')
endif
subdir('data')
subdir('po')
if get_option('tests')
  subdir('tests')
  if introspection
    subdir('tests/docs')
    subdir('tests/introspection')
  endif
endif
