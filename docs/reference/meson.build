# Checking takes seconds and generating does not, so the option governs only the latter.
gi_docgen = find_program('gi-docgen', required: get_option('reference').enabled())
if not gi_docgen.found()
  subdir_done()
endif

references = {'weft': gir[0]} + (viewer ? {'weft-gtk': gtk_gir[0]} : {})
gir_path = ['--add-include-path', meson.project_build_root() / 'introspection']

foreach name, source : references
  reference_config = configure_file(
    input: name + '.toml.in',
    output: name + '.toml',
    configuration: {'VERSION': meson.project_version()},
  )
  if get_option('reference').allowed()
    custom_target(name + '-reference',
      input: [reference_config, source],
      output: name + '-1',
      command: [
        gi_docgen, 'generate', '--quiet', get_option('werror') ? '--fatal-warnings' : [], gir_path,
        '--config', '@INPUT0@', '--output-dir', '@OUTPUT@', '--no-namespace-dir', '@INPUT1@',
      ],
      install: true,
      install_dir: get_option('datadir') / 'doc',
    )
  endif
  test(name + '-documented', gi_docgen,
       args: ['check', gir_path, '--config', reference_config, source], suite: 'docs', timeout: 600)
endforeach
