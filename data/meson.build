install_subdir('samples', exclude_files: ['make'], install_dir: pkgdatadir)
man_page = custom_target('weft.1',
  input: 'weft.1.in',
  output: 'weft.1',
  command: [python, '-B', files('../build-aux/manpage.py'), meson.project_version(),
            '@INPUT@', '@OUTPUT@', '@DEPFILE@'],
  depfile: 'weft.1.d',
  install: true,
  install_dir: get_option('mandir') / 'man1',
)
install_data('weft.bash',
  rename: 'weft',
  install_dir: get_option('datadir') / 'bash-completion' / 'completions',
)

datadir = get_option('datadir')
# Each is a file, its kind, its folder and whether it is wanted.
foreach entry : [
  ['weft-mime.xml', 'xml', 'mime/packages', true],
  ['org.weft.OpenInSysprof.desktop', 'desktop', 'applications', introspection],
  ['org.weft.Viewer.desktop', 'desktop', 'applications', viewer],
  ['org.weft.Viewer.metainfo.xml', 'xml', 'metainfo', viewer],
]
  if entry[3]
    i18n.merge_file(input: entry[0] + '.in', output: entry[0], type: entry[1], po_dir: '../po',
                    data_dirs: '../po', install: true, install_dir: datadir / entry[2])
  endif
endforeach
if viewer
  install_data('org.weft.Viewer.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
endif
gnome.post_install(
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)
