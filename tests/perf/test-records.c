/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "perf-builder.h"

#define TRAILER "4:91 4:92 8:1000 8:2 8:3 4:4 4:0 8:2"

typedef struct
{
  const char *name;
  guint32 type;
  guint16 misc;
  const char *payload;
  const char *json;
  const char *after; /* bytes that the record's size leaves out */
} Case;

static const Case cases[] = {
  { "mmap", 1, 0x2002, "4:1 4:2 8:16 8:32 8:48 s:/a",
    "'pid':1,'tid':2,'addr':'0x10','length':'0x20','offset':'0x30','filename':'/"
    "a','is_data':true,'timed_out':false,'trailer_pid':91,'trailer_tid':92}" },
  { "mmap", 10, 0x1003, "4:1 4:2 8:16 8:32 8:48 4:8 4:9 8:10 8:11 4:5 4:2 s:/b",
    "'major':8,'minor':9,'inode':'0xa','inode_generation':'0xb','protection':'0x5','flags':'0x2','"
    "filename':'/b','is_data':false,'timed_out':true" },
  { "mmap", 10, 0x4002, "4:1 4:2 8:16 8:32 8:48 1:3 p:3 x:abcdef p:17 4:5 4:2 s:/c",
    "'offset':'0x30','build_id':'abcdef','protection'" },
  { "lost", 2, 3, "8:2 8:7", "'cpu_mode':'hypervisor','id':'0x2','lost':7" },
  { "comm", 3, 0x2000, "4:1 4:2 x:61ff0a2200000000",
    "'comm':'a\xef\xbf\xbd\\n\\'','is_exec':true" },
  { "exit", 4, 0, "4:1 4:2 4:3 4:4 8:5", "'pid':1,'ppid':2,'tid':3,'ptid':4,'own_time':5" },
  { "throttle", 5, 0, "8:5 8:6 8:7", "'own_time':5,'id':'0x6','stream_id':'0x7'" },
  { "unthrottle", 6, 0, "8:5 8:6 8:7", "'own_time':5" },
  { "fork", 7, 0x2000, "4:1 4:2 4:3 4:4 8:5", "'ptid':4,'own_time':5,'is_synthesized':true" },
  { "read", 8, 0, "4:1 4:2 8:50 8:60 8:2",
    "'time_enabled':60,'counters':[{'value':50,'id':'0x2'}]" },
  { "aux", 11, 0, "8:1 8:2 8:4", "'offset':1,'size':2,'flags':'0x4'" },
  { "itrace-start", 12, 0, "4:1 4:-1", "'pid':1,'tid':-1" },
  { "lost-samples", 13, 0x8000, "8:9", "'lost':9,'is_filtered':true" },
  { "switch", 14, 0x6000, "",
    "'pid':91,'tid':92,'cpu':4,'id':'0x2','stream_id':'0x3','cpu_mode':'unknown','is_out':true,'is_"
    "preempted':true" },
  { "switch", 15, 0, "4:5 4:6", "'other_pid':5,'other_tid':6,'is_out':false" },
  { "namespaces", 16, 0, "4:1 4:2 8:1 8:3 8:4", "'namespaces':[{'device':'0x3','inode':'0x4'}]" },
  { "ksymbol", 17, 0, "8:255 4:9 2:1 2:0 s:bpf_prog",
    "'addr':'0xff','length':9,'symbol_type':1,'flags':0,'name':'bpf_prog'" },
  { "bpf-event", 18, 0, "2:1 2:0 4:8 x:0102030405060708",
    "'action':1,'flags':0,'program':8,'tag':'0102030405060708'" },
  { "cgroup", 19, 0, "8:17 s:/user", "'cgroup':'0x11','path':'/user'" },
  { "text-poke", 20, 0, "8:16 2:1 2:2 x:aabbcc p:1", "'old_bytes':'aa','new_bytes':'bbcc'" },
  { "aux-output-hw-id", 21, 0, "8:3", "'hw_id':'0x3'" },
  { "callchain-deferred", 22, 0, "8:5 8:2 8:6 8:7", "'cookie':'0x5','callchain':['0x6','0x7']" },
  { "unknown", 40, 1, "x:0102030405060708",
    "'record_type':40,'misc':'0x1','data':'0102030405060708'" },
  { "header-attr", 64, 0, "4:1 4:64 8:9 p:48 8:33", "'ids':['0x21']" },
  { "header-event-type", 65, 0, "8:3 s:faults", "'config':'0x3','name':'faults'" },
  { "header-tracing-data", 66, 0, "4:8 4:0", "'size':8,'data':'0102030405060708'",
    "x:0102030405060708" },
  { "header-build-id", 67, 0x8002, "4:-1 x:abcd p:18 1:2 p:3 t:/a p:3",
    "'pid':-1,'build_id':'abcd','filename':'/a'" },
  { "finished-round", 68, 0, "", "{'kind':'finished-round'}" },
  { "id-index", 69, 0, "8:1 8:2 8:0 8:-1 8:5 8:6 8:7",
    "'entries':[{'id':'0x2','index':0,'cpu':-1,'tid':5}],'guests':[{'machine_pid':6,'vcpu':7}]" },
  { "auxtrace-info", 70, 0, "4:4 4:0 8:1", "'trace_type':4,'settings':['0x1']" },
  { "auxtrace", 71, 0, "8:8 8:2 8:3 4:4 4:5 4:-1 4:0",
    "'index':4,'tid':5,'cpu':-1,'data':'1112131415161718'", "x:1112131415161718" },
  { "auxtrace-error", 72, 0, "4:1 4:2 4:3 4:4 4:5 4:0 8:6 s:bad", "'ip':'0x6','message':'bad'}" },
  { "auxtrace-error", 72, 0, "4:1 4:2 4:3 4:4 4:5 4:2 8:6 8:7 t:bad p:61 4:8 4:9",
    "'message':'bad','own_time':7,'machine_pid':8,'vcpu':9" },
  { "thread-map", 73, 0, "8:1 8:5 t:sh p:14", "'threads':[{'tid':5,'comm':'sh'}]" },
  { "cpu-map", 74, 0, "2:0 2:2 2:1 2:5", "'cpus':'1,5'" },
  { "cpu-map", 74, 0, "2:1 2:1 2:8 p:4 8:0x100000007", "'cpus':'0-2,32'" },
  { "cpu-map", 74, 0, "2:1 2:2 2:4 4:2 4:1", "'cpus':'1,32'" },
  { "cpu-map", 74, 0, "2:2 1:1 1:0 2:3 2:9", "'cpus':'-1,3-9'" },
  { "stat-config", 75, 0, "8:1 8:1 8:100", "'terms':[{'tag':1,'value':100}]" },
  { "stat", 76, 0, "8:2 4:1 4:0 8:5 8:6 8:7",
    "'cpu_index':1,'thread_index':0,'value':5,'time_enabled':6,'time_running':7" },
  { "stat-round", 77, 0, "8:1 8:9", "'round_type':1,'elapsed':9" },
  { "event-update", 78, 0, "8:1 8:2 8:0x3ff8000000000000", "'scale':1.5" },
  { "event-update", 78, 0, "8:0 8:2 s:msec", "'unit':'msec'" },
  { "time-conv", 79, 0, "8:1 8:2 8:3", "'zero':'0x3'}" },
  { "time-conv", 79, 0, "8:1 8:2 8:3 8:4 8:5 1:1 1:0 p:6",
    "'mask':'0x5','zero_is_valid':1,'is_short':0" },
  { "header-feature", 80, 0, "8:200 x:aabbcc", "'feature':200,'data':'aabbcc'" },
  { "finished-init", 82, 0, "", "{'kind':'finished-init'}" },
  { "bpf-metadata", 84, 0, "t:p p:511 8:1 t:k p:63 t:v p:255",
    "'program':'p','entries':[{'key':'k','value':'v'}]" },
  { "schedstat-cpu", 85, 0, "8:1 4:2 2:17 p:2 4:3 4:4 4:5 4:6 4:7 4:8 8:9 8:10 8:11",
    "'local_wakeups':8,'run_time':9,'wait_time':10,'slices':11" },
  { "schedstat-domain", 86, 0, "8:1 4:2 2:17 2:1 4:3 4:4", "'domain':1,'counters':[3,4]" },
};

static PerfBuilder
two_events (gboolean big_endian)
{
  guint64 ids = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |
                PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER;

  return (
      PerfBuilder){ big_endian, .n_events = 2,
                    .events = { { "first", .sample_type = PERF_SAMPLE_IDENTIFIER,
                                  .flags = FLAG_SAMPLE_ID_ALL, .id = 1 },
                                { "second", .sample_type = ids,
                                  .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_ID,
                                  .flags = FLAG_SAMPLE_ID_ALL, .id = 2 } } };
}

/* The record is written twice, so that a wrong size shows as well. */
static void
test_record (gconstpointer data)
{
  const Case *test = data;

  for (gboolean big_endian = FALSE; big_endian <= TRUE; big_endian++)
    {
      PerfBuilder builder = two_events (big_endian);
      gboolean is_inflated = test->type == 17 || test->type == 18 || test->type == 20;
      g_autoptr (GBytes) file = NULL;
      g_autoptr (WeftReader) reader = NULL;
      g_autoptr (GPtrArray) records = NULL;
      g_autoptr (GString) json = g_string_new (NULL);
      g_autofree char *line = NULL;

      for (guint i = 0; i < 2; i++)
        {
          perf_add (&builder, test->type, test->misc, "%s %s %s", test->payload,
                    test->type < 64 ? TRAILER : "", is_inflated && big_endian ? "8:-1 8:1" : "");
          pack (builder.data, big_endian, "%s", test->after != NULL ? test->after : "");
        }
      file = perf_finish (&builder);
      reader = open_bytes (file, 0, WEFT_ORDER_FILE);
      records = pull_records (reader, test->name, NULL);
      g_assert_cmpuint (records->len, ==, 2);
      append_json (json, records->pdata[1]);
      assert_contains (json->str, test->json);
      if (test->type < 64)
        assert_contains (json->str, "'time':1000,'event':'second'");
      line = weft_record_to_string (records->pdata[1]);
      assert_contains (line, test->name);
      g_assert_null (strchr (line, '\n'));
    }
}

static const struct
{
  guint bit;
  const char *name;
  const char *content;
  const char *value;
} features[] = {
  { 2, "build-id", "4:0 2:0x8002 2:40 4:-1 x:abcd p:18 1:2 p:3 t:/a p:2",
    "'build_id': <'abcd'>, 'filename': <'/a'>" },
  { 3, "hostname", "S:box", "'box'" },
  { 7, "nrcpus", "4:2 4:1", "'online': <uint64 1>" },
  { 11, "cmdline", "4:2 S:perf S:record", "[<'perf'>, <'record'>]" },
  { 13, "cpu-topology", "4:1 S:0-1 4:2 S:0 S:1 4:0 4:0 4:1 4:0 4:1 S:0-1 4:0 4:7",
    "'cpu_dies': <[<int64 0>, <int64 7>]>" },
  { 14, "numa-topology", "4:1 4:0 8:9 8:8 S:0-1", "'free_kb': <uint64 8>" },
  { 17, "group-desc", "4:1 S:g 4:0 4:2", "'members': <uint64 2>" },
  { 20, "cache", "4:1 4:1 4:2 4:64 4:8 4:4 S:Data S:32K S:0", "'size': <'32K'>" },
  { 22, "mem-topology", "8:1 8:4096 8:1 8:0 8:66 8:66 8:13 8:2", "'blocks': <'0,2-3,65'>" },
  { 25, "bpf-prog-info", "4:2 4:1 4:2 8:5 x:aabbcc 4:0 4:0 8:6", "'arrays': <'0x6'>" },
  { 29, "clock-data", "4:1 4:1 8:1700000000123456000 8:5",
    "'wall_nanoseconds': <uint64 123456000>" },
  { 31, "pmu-caps", "4:1 4:1 S:k S:v S:cpu", "'pmu': <'cpu'>" },
  { 16, "pmu-mappings", "4:1000000000 4:1", "{'undecoded_size': <uint64 8>}" },
  { 129, "simpleperf-meta-info", "z:event_type_info z:cpu-cycles,0,0", "<'cpu-cycles,0,0'>" },
  { 200, "feature-200", "x:aa", "{'undecoded_size': <uint64 1>}" },
};

static void
test_features (void)
{
  for (guint variant = 0; variant < 6; variant++)
    {
      PerfBuilder builder = { variant % 2 == 1, variant / 2 == 1, variant / 2 == 2, .n_events = 1 };
      g_autoptr (GBytes) file = NULL;
      g_autoptr (WeftReader) reader = NULL;
      g_auto (GStrv) names = NULL;
      WeftPerfHeader *header;

      for (guint i = 0; i < G_N_ELEMENTS (features); i++)
        builder.features[features[i].bit] = features[i].content;
      file = perf_finish (&builder);
      reader = open_bytes (file, 0, WEFT_ORDER_FILE);
      header = weft_perf_reader_get_header (WEFT_PERF_READER (reader));
      names = weft_perf_header_list_features (header);
      g_assert_cmpuint (g_strv_length (names), ==, G_N_ELEMENTS (features));
      g_assert_cmpstr (weft_perf_event_get_name (weft_perf_header_get_events (header)->pdata[0]),
                       ==, "cpu-cycles");
      for (guint i = 0; i < G_N_ELEMENTS (features); i++)
        {
          g_autoptr (GVariant) value = weft_perf_header_dup_feature (header, features[i].name);
          g_autofree char *text = g_variant_print (value, FALSE);

          assert_contains (text, features[i].value);
        }
    }
}

static void
test_event_names (void)
{
  PerfBuilder builder = { TRUE, TRUE, .n_events = 4,
                          .events = { { NULL, 0, .config = 1, .flags = 1 << 5, .id = 1 },
                                      { NULL, 3, .config = 0x10002, .id = 2 },
                                      { NULL, 2, .config = 300, .id = 3 },
                                      { NULL, 1, .config = 2, .id = 4 } } };
  const char *names[] = { "instructions:u", "LLC-load-misses", "old:style", "renamed" };
  g_autoptr (GBytes) file = NULL;
  g_autoptr (WeftReader) reader = NULL;
  GPtrArray *events;

  perf_add (&builder, 65, 0, "8:300 s:old:style");
  perf_add (&builder, 78, 0, "8:2 8:4 s:renamed");
  file = perf_finish (&builder);
  reader = open_bytes (file, 1, WEFT_ORDER_FILE);
  events = weft_perf_header_get_events (weft_perf_reader_get_header (WEFT_PERF_READER (reader)));
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    g_assert_cmpstr (weft_perf_event_get_name (events->pdata[i]), ==, names[i]);
  g_assert_true (weft_perf_event_has_flag (events->pdata[0], "exclude_kernel"));
  g_assert_false (weft_perf_event_has_flag (events->pdata[0], "exclude_user"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strdup_printf ("/records/%s-%u", cases[i].name, i);

      g_test_add_data_func (path, &cases[i], test_record);
    }
  g_test_add_func ("/header/features", test_features);
  g_test_add_func ("/header/event-names", test_event_names);
  return g_test_run ();
}
