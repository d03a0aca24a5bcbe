/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-perf-event-private.h"

static const char *const hardware[] = {
  "cycles",        "instructions", "cache-references",        "cache-misses",           "branches",
  "branch-misses", "bus-cycles",   "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles"
};
static const char *const software[] = {
  "cpu-clock",        "task-clock",   "page-faults",  "context-switches",
  "cpu-migrations",   "minor-faults", "major-faults", "alignment-faults",
  "emulation-faults", "dummy",        "bpf-output",   "cgroup-switches"
};
static const char *const caches[] = { "L1-dcache", "L1-icache", "LLC", "dTLB",
                                      "iTLB",      "branch",    "node" };
static const char *const accesses[][2] = { { "loads", "load-misses" },
                                           { "stores", "store-misses" },
                                           { "prefetches", "prefetch-misses" } };

static char *
dup_base_name (const WeftPerfEvent *event)
{
  /* On hybrid processors the high half names the PMU. */
  guint32 config = (guint32) event->config;
  guint cache = config & 0xff;
  guint access = (config >> 8) & 0xff;
  guint result = config >> 16;

  if (event->type == WEFT_PERF_PMU_HARDWARE && config < G_N_ELEMENTS (hardware))
    return g_strdup (hardware[config]);
  if (event->type == WEFT_PERF_PMU_SOFTWARE && event->config < G_N_ELEMENTS (software))
    return g_strdup (software[config]);
  if (event->type == WEFT_PERF_PMU_CACHE && cache < G_N_ELEMENTS (caches) &&
      access < G_N_ELEMENTS (accesses) && result < 2)
    return g_strdup_printf ("%s-%s", caches[cache], accesses[access][result]);
  if (event->type == WEFT_PERF_PMU_TRACEPOINT)
    return g_strdup_printf ("tracepoint-%" G_GUINT64_FORMAT, event->config);
  if (event->type == WEFT_PERF_PMU_RAW)
    return g_strdup_printf ("r%" G_GINT64_MODIFIER "x", event->config);
  if (event->type == WEFT_PERF_PMU_BREAKPOINT)
    return g_strdup ("breakpoint");
  return g_strdup_printf ("pmu-%u/config=0x%" G_GINT64_MODIFIER "x/", event->type, event->config);
}

/* The name that `perf record -e` would take, for a file that stores none. */
char *
_weft_perf_event_derive_name (const WeftPerfEvent *self)
{
  g_autofree char *base = dup_base_name (self);
  guint64 excluded = self->flags & (WEFT_ATTR_EXCLUDE_USER | WEFT_ATTR_EXCLUDE_KERNEL);

  return g_strconcat (base,
                      excluded == WEFT_ATTR_EXCLUDE_KERNEL ? ":u"
                      : excluded == WEFT_ATTR_EXCLUDE_USER ? ":k"
                                                           : "",
                      NULL);
}

static gboolean
is_core_pmu (const char *name)
{
  return g_str_has_prefix (name, "cpu_") || g_str_has_prefix (name, "armv") ||
         g_str_has_prefix (name, "apple_");
}

/* A hybrid processor has a PMU for each kind of core, and perf opens an event on each of them. It
 * calls cycles:P "cpu_core/cycles/P" there, or in older versions "cpu_core/cycles:P/". Returns NULL
 * for any other event. */
char *
_weft_perf_event_derive_generic_name (const WeftPerfEvent *self)
{
  gboolean config_names_pmu =
      (self->type == WEFT_PERF_PMU_HARDWARE || self->type == WEFT_PERF_PMU_CACHE) &&
      self->config >> 32 != 0;
  g_auto (GStrv) parts = NULL;

  if (!config_names_pmu && !is_core_pmu (self->name))
    return NULL;
  parts = g_strsplit (self->name, "/", 3);
  if (g_strv_length (parts) < 3)
    return config_names_pmu ? g_strdup (self->name) : NULL;
  return g_strconcat (parts[1], parts[2][0] != '\0' && parts[2][0] != ':' ? ":" : "", parts[2],
                      NULL);
}

WeftEventKind
_weft_perf_event_get_kind (const WeftPerfEvent *self)
{
  /* A PMU has numbers of its own, so there only the name tells. */
  static const char *const cycles_on_pmu = "^(\\w+/)?((cpu|ref)[-_])?cycles([/:,]|$)";
  guint32 config = (guint32) self->config;

  if (self->is_off_cpu)
    return WEFT_EVENT_KIND_OFF_CPU;
  if (self->type == WEFT_PERF_PMU_SOFTWARE)
    return self->config <= WEFT_PERF_SOFTWARE_TASK_CLOCK ? WEFT_EVENT_KIND_CPU_TIME
                                                         : WEFT_EVENT_KIND_OTHER;
  if (self->type == WEFT_PERF_PMU_HARDWARE
          ? config == WEFT_PERF_HARDWARE_CYCLES || config == WEFT_PERF_HARDWARE_REF_CYCLES
          : strstr (self->name, "cycles") != NULL &&
                g_regex_match_simple (cycles_on_pmu, self->name, 0, 0))
    return WEFT_EVENT_KIND_CYCLES;
  return WEFT_EVENT_KIND_OTHER;
}

static gboolean
find_name (const char *const *names, guint n_names, const char *name, guint64 *index)
{
  for (*index = 0; *index < n_names; ++*index)
    if (g_str_equal (names[*index], name))
      return TRUE;
  return FALSE;
}

/* The other way, for the generic events. */
gboolean
_weft_perf_event_parse_name (const char *name, guint32 *type, guint64 *config)
{
  static const char *const aliases[][2] = { { "cpu-cycles", "cycles" },
                                            { "branch-instructions", "branches" },
                                            { "faults", "page-faults" },
                                            { "cs", "context-switches" },
                                            { "migrations", "cpu-migrations" } };

  for (guint i = 0; i < G_N_ELEMENTS (aliases); i++)
    if (g_str_equal (name, aliases[i][0]))
      name = aliases[i][1];
  *type = WEFT_PERF_PMU_HARDWARE;
  if (find_name (hardware, G_N_ELEMENTS (hardware), name, config))
    return TRUE;
  *type = WEFT_PERF_PMU_SOFTWARE;
  if (find_name (software, G_N_ELEMENTS (software), name, config))
    return TRUE;
  *type = WEFT_PERF_PMU_CACHE;
  for (guint64 cache = 0; cache < G_N_ELEMENTS (caches); cache++)
    for (guint64 access = 0; access < G_N_ELEMENTS (accesses); access++)
      {
        g_autofree char *prefix = g_strconcat (caches[cache], "-", NULL);

        if (!g_str_has_prefix (name, prefix) ||
            !find_name (accesses[access], 2, name + strlen (prefix), config))
          continue;
        *config = cache | access << 8 | *config << 16;
        return TRUE;
      }
  return FALSE;
}
