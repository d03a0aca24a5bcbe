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
