subdir('module')

gtk_dep = dependency('gtk4', version: '>= 4.8', required: get_option('viewer'))
adwaita_dep = dependency('libadwaita-1', version: '>= 1.2', required: get_option('viewer'))
viewer = gtk_dep.found() and adwaita_dep.found()
if viewer
  subdir('viewer')
endif
