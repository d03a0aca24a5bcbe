install_subdir('samples', install_dir: pkgdatadir)
install_man('weft.1')
install_data('weft.bash',
  rename: 'weft',
  install_dir: get_option('datadir') / 'bash-completion' / 'completions',
)
