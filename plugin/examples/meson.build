# The examples are a project of their own, built against an installed Weft.
project('weft-examples', 'c', default_options: ['warning_level=1'])

host = dependency('weft-host-1')
peas = dependency('libpeas-1.0', required: false, disabler: true)
adwaita = dependency('libadwaita-1', required: false, disabler: true)
sysprof = [
  dependency('sysprof-4', required: false, disabler: true),
  dependency('sysprof-ui-5', required: false, disabler: true),
]
widgets = dependency('weft-gtk-1', required: false, disabler: true)

executable('show', 'show.c', dependencies: widgets)
executable('gio-host', 'gio-host.c', dependencies: host)
executable('peas-host', 'peas-host.c', dependencies: [host, peas])
executable('sysprof-host', 'sysprof-host.c', dependencies: [host, adwaita, sysprof])
shared_module('folded-importer', 'folded-importer.c',
  dependencies: host,
  install: true,
  install_dir: host.get_variable('plugindir'),
)
