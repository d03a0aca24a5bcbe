# Another project, which takes Weft as a subproject. tests/packaging/run writes the wrap file.
project('user', 'c')

weft = dependency('weft-1', default_options: ['tests=false', 'viewer=disabled'])
executable('fold', 'fold.c', dependencies: weft, install: true,
           install_rpath: get_option('prefix') / get_option('libdir'))
