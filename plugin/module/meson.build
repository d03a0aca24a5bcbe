plugin_module = shared_module('weft', 'weft-module.c',
  dependencies: [weft_dep, gmodule_dep],
  include_directories: config_inc,
  gnu_symbol_visibility: 'hidden',
  link_args: cc.get_supported_link_arguments('-Wl,-z,nodelete'),
  install: true,
  install_dir: plugindir,
  install_rpath: '$ORIGIN/../..',
)
plugin_info = fs.copyfile('weft.plugin', install: true, install_dir: plugindir)
plugin_build_dir = meson.current_build_dir()
