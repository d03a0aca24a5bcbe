/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>
#include <linux/perf_event.h>

/* The beginnings of the records that the running kernel writes into a ring. */

typedef struct
{
  struct perf_event_header header;
  gint32 pid;
  gint32 tid;
  guint64 address;
  guint64 length;
  guint64 offset;
  union
  {
    struct
    {
      guint32 major;
      guint32 minor;
      guint64 inode;
      guint64 inode_generation;
    };
    struct /* with PERF_RECORD_MISC_MMAP_BUILD_ID */
    {
      guint8 build_id_length;
      guint8 reserved[3];
      guint8 build_id[20];
    };
  };
  guint32 protection;
  guint32 flags;
  char path[];
} WeftKernelMmap;

typedef struct
{
  struct perf_event_header header;
  gint32 pid;
  gint32 tid;
  char name[];
} WeftKernelComm;

/* A fork or an exit. */
typedef struct
{
  struct perf_event_header header;
  gint32 pid;
  gint32 parent_pid;
  gint32 tid;
  gint32 parent_tid;
} WeftKernelTask;

/* With the sample_type that Weft asks for, these follow the ip of a sample, and they end every
 * other record. If there are several events, an id comes first in a sample and last in the others.
 */
typedef struct
{
  gint32 pid;
  gint32 tid;
  guint64 time;
  guint32 cpu;
  guint32 reserved;
} WeftKernelOrigin;

static inline gboolean
_weft_kernel_record_is_exec (const struct perf_event_header *record)
{
  return record->type == PERF_RECORD_COMM && (record->misc & PERF_RECORD_MISC_COMM_EXEC) != 0;
}
