subdir('module')

if viewer
  subdir('viewer')
endif
if viewer and introspection
  subdir('builder')
endif
