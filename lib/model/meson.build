# These go into libweft-host, which lib/host builds.
model_headers = files(
  'weft-cost.h',
  'weft-counter.h',
  'weft-event.h',
  'weft-function.h',
  'weft-item.h',
  'weft-process.h',
  'weft-profile.h',
  'weft-selection.h',
  'weft-track.h',
)
model_sources = files(
  'weft-call-tree.c',
  'weft-cost.c',
  'weft-counter.c',
  'weft-event.c',
  'weft-function-table.c',
  'weft-function.c',
  'weft-item.c',
  'weft-list.c',
  'weft-peaks.c',
  'weft-process.c',
  'weft-profile-sink.c',
  'weft-profile.c',
  'weft-query-calls.c',
  'weft-query-code.c',
  'weft-query-owners.c',
  'weft-selection-stacks.c',
  'weft-selection.c',
  'weft-sums.c',
  'weft-tally.c',
  'weft-track.c',
)
model_enum_headers = files('weft-profile.h', 'weft-selection.h')
model_inc = include_directories('.')
