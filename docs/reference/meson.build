# Checking takes seconds and generating does not, so the option governs only the latter.
gi_docgen = find_program('gi-docgen', required: get_option('reference').enabled())
if not gi_docgen.found()
  subdir_done()
endif

reference_config = configure_file(
  input: 'weft.toml.in',
  output: 'weft.toml',
  configuration: {'VERSION': meson.project_version()},
)

if get_option('reference').allowed()
  custom_target('reference',
    input: [reference_config, gir[0]],
    output: 'weft-1',
    command: [
      gi_docgen, 'generate', '--quiet', get_option('werror') ? '--fatal-warnings' : [],
      '--config', '@INPUT0@', '--output-dir', '@OUTPUT@', '--no-namespace-dir', '@INPUT1@',
    ],
    install: true,
    install_dir: get_option('datadir') / 'doc',
  )
endif

test('documented', gi_docgen, args: ['check', '--config', reference_config, gir[0]], suite: 'docs')
