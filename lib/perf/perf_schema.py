# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Every record and feature section of perf.data."""

from dataclasses import replace

from schemagen.model import (Enum, Field, Schema, Section, Value, blob, computed, digest, f64,
                             flag, kind, numbers, padded, row, s32, s64, table, u8, u16, u32, u64)


def sometimes(*fields: Field) -> list[Field]:
    """Fields that a hand-written decoder finds, or does not."""
    return [field.derived().optional() for field in fields]


CPU_MODE = Enum("cpu-mode", "What the processor was running.", [
    Value(0, "unknown", "it is not said"),
    Value(1, "kernel", "the kernel"),
    Value(2, "user", "a program"),
    Value(3, "hypervisor", "a hypervisor"),
    Value(4, "guest-kernel", "a virtual machine's kernel"),
    Value(5, "guest-user", "a program in a virtual machine"),
])

PID = s32("pid", "the process; -1 for the kernel")
TID = s32("tid", "the thread")
ID = u64("id", "the id of the event's file descriptor").hex()
STREAM_ID = u64("stream_id", "the id of the inherited copy of the event").hex()
COMMON = [
    *sometimes(padded("event", "the name of the event that wrote the record"),
               u16("event_index", "that event's place in the header"),
               replace(PID, doc="the process; -1 if it is not known"),
               replace(TID, doc="the thread; -1 if it is not known"),
               s32("cpu", "the processor; -1 if it is not known"), ID, STREAM_ID,
               u8("cpu_mode", "the mode in the low three bits of misc").of(CPU_MODE)),
]
WRITER = sometimes(s32("trailer_pid", "the process that was running, from the trailer"),
                   s32("trailer_tid", "the thread that was running, from the trailer"))
TASK = [PID, s32("ppid", "the parent process"), TID, s32("ptid", "the parent thread"),
        u64("own_time", "the time in the payload, which is there even without a trailer")]
THROTTLE = [u64("own_time", "the time in the payload"), ID, STREAM_ID]

COUNTER = row("counter", "One counter's reading.", *sometimes(
    u64("value", "its total so far"), u64("id", "its event's id").hex(),
    u64("lost", "its lost samples so far")), hooks="decode")
BRANCH = row("branch", "One taken branch.", u64("from", "where it jumped from").hex(),
             u64("to", "where it jumped to").hex(),
             flag("mispredicted", "whether the target was mispredicted (bit 0 of the third word)"),
             flag("predicted", "whether the target was predicted (bit 1)"),
             flag("in_transaction", "whether it was in a hardware transaction (bit 2)"),
             flag("aborted", "whether it aborted one (bit 3)"),
             *(field.derived() for field in (
                 u16("cycles", "cycles since the branch before (bits 4 to 19)"),
                 u8("branch_type", "its `PERF_BR_` type (bits 20 to 23)"),
                 u8("speculation", "its speculation outcome (bits 24 and 25)"),
                 u8("new_type", "its extended type (bits 26 to 29)"),
                 u8("privilege", "the target's privilege level (bits 30 to 32)"))), hooks="decode")
READING = sometimes(u64("time_enabled", "nanoseconds for which the counters were enabled"),
                    u64("time_running", "nanoseconds for which they were counting"),
                    table("counters", "the counters' readings", COUNTER))

SAMPLE = kind(
    9, "sample", "The event's counter overflowed.",
    flag("exact_ip", "whether `ip` is the very instruction", 0x4000),
    *sometimes(u64("ip", "the instruction's address").hex(),
               u64("addr", "the data's address").hex(),
               u64("period", "how many events the sample stands for")),
    *READING,
    *sometimes(numbers("callchain", "return addresses and context markers, leaf first", 8).hex(),
               blob("raw", "a tracepoint's or a driver's own data"),
               u64("branch_hw_index", "the hardware's index of the newest branch").hex(),
               table("branches", "the last taken branches, newest first", BRANCH),
               numbers("branch_counters", "event counts for each branch", 8).hex(),
               u8("user_abi", "the ABI of the user registers: 0 none, 1 32-bit, 2 64-bit"),
               numbers("user_regs", "the user registers in the event's mask", 8).hex(),
               numbers("user_simd", "user vector and predicate registers", 8).hex(),
               blob("user_stack", "the valid part of the copied user stack"),
               u64("weight", "the cost that the hardware measured, often a latency"),
               u16("weight2", "the second part of a structured weight"),
               u16("weight3", "the third part of a structured weight"),
               u64("data_source", "where the data came from, as `perf_mem_data_src`").hex(),
               u64("transaction", "why a hardware transaction aborted").hex(),
               u8("interrupt_abi", "the ABI of the registers at the interrupt"),
               numbers("interrupt_regs", "the registers at the interrupt", 8).hex(),
               numbers("interrupt_simd", "vector registers at the interrupt", 8).hex(),
               u64("phys_addr", "the data's physical address").hex(),
               u64("cgroup", "the cgroup's id").hex(),
               u64("data_page_size", "the size of the data's page"),
               u64("code_page_size", "the size of the instruction's page"),
               blob("aux", "a snapshot of the hardware trace")),
    computed("fields", "a tracepoint's fields, as a dictionary"),
    hooks="decode", layout="Its layout is under [Samples](#samples).")

KERNEL = [
    kind((1, 10), "mmap", "Memory was mapped.", PID, TID, u64("addr", "the first address").hex(),
         u64("length", "the size in bytes").hex(),
         u64("offset", "the offset in the file; for the kernel, its first symbol's address").hex(),
         *sometimes(u32("major", "the device's major number"),
                    u32("minor", "the device's minor number"), u64("inode", "the inode").hex(),
                    u64("inode_generation", "the inode's generation").hex(),
                    digest("build_id", "the file's build id", 20),
                    u32("protection", "the `PROT_` bits").hex(),
                    u32("flags", "the `MAP_` bits").hex()),
         padded("filename", "the path, or a name such as `[vdso]`").derived(),
         flag("is_data", "whether the memory is not executable", 0x2000),
         flag("timed_out", "whether perf gave up reading the process's maps here", 0x1000),
         *WRITER, hooks="decode",
         layout="In type 1 the padded file name follows `offset`. Type 10 has 32 bytes between "
         "them: u32 major, u32 minor, u64 inode and u64 generation, or with misc bit 0x4000 a u8 "
         "length, 3 spare bytes and a 20-byte build id; then u32 protection and u32 flags."),
    kind(2, "lost", "A ring buffer was full.", ID, u64("lost", "how many records were dropped")),
    kind(3, "comm", "A thread was named.", PID, TID, padded("comm", "the name"),
         flag("is_exec", "whether an exec caused it", 0x2000), *WRITER),
    kind(4, "exit", "A thread ended.", *TASK, *WRITER),
    kind(5, "throttle", "The kernel suspended an event that fired too often.", *THROTTLE),
    kind(6, "unthrottle", "The kernel resumed a suspended event.", *THROTTLE),
    kind(7, "fork", "A thread or a process was created.", *TASK,
         flag("is_synthesized", "whether perf made it up for a task that already ran", 0x2000),
         *WRITER),
    kind(8, "read", "An ending thread's counters.", PID, TID, *READING, *WRITER, hooks="decode",
         layout="The readings follow `tid`, laid out as in a sample."),
    SAMPLE,
    kind(11, "aux", "The hardware trace buffer has new data.", u64("offset", "where it begins"),
         u64("size", "its bytes"),
         u64("flags", "1 truncated, 2 overwritten, 4 partial, 8 collision").hex()),
    kind(12, "itrace-start", "Instruction tracing began for a thread.", PID, TID, *WRITER),
    kind(13, "lost-samples", "Samples were dropped.", u64("lost", "how many"),
         flag("is_filtered", "whether a BPF filter dropped them on purpose", 0x8000)),
    kind((14, 15), "switch", "A thread left a processor or got one.",
         s32("other_pid", "in type 15, the process that runs next or ran before").optional(),
         s32("other_tid", "in type 15, that thread").optional(),
         flag("is_out", "whether the thread left", 0x2000),
         flag("is_preempted", "whether it left although it could run on", 0x4000)),
    kind(16, "namespaces", "A thread's namespaces.", PID, TID,
         table("namespaces", "net, uts, ipc, pid, user, mnt and cgroup, in that order",
               row("namespace", "One namespace.", u64("device", "its device").hex(),
                   u64("inode", "its inode").hex())), *WRITER),
    kind(17, "ksymbol", "Code appeared in the kernel or went away.",
         u64("addr", "its address").hex(), u32("length", "its bytes"),
         u16("symbol_type", "1 for BPF, 2 for out-of-line code"),
         u16("flags", "1 if it went away"),
         padded("name", "its name")),
    kind(18, "bpf-event", "A BPF program was loaded or unloaded.",
         u16("action", "1 for loaded, 2 for unloaded"), u16("flags", "unused"),
         u32("program", "its id"), digest("tag", "its hash", 8)),
    kind(19, "cgroup", "A cgroup was named.", u64("cgroup", "its id").hex(),
         padded("path", "its path")),
    kind(20, "text-poke", "The kernel changed its own code.", u64("addr", "where").hex(),
         blob("old_bytes", "what was there").derived(), blob("new_bytes", "what is").derived(),
         hooks="decode", layout="After `addr` come two u16 lengths, then both runs of bytes."),
    kind(21, "aux-output-hw-id", "The hardware's id for an event in the trace.",
         u64("hw_id", "the id").hex()),
    kind(22, "callchain-deferred", "The user part of earlier samples' call chains.",
         u64("cookie", "the word that those samples hold after the deferred marker").hex(),
         numbers("callchain", "the user addresses, leaf first", 8, count=8).hex()),
]

MAP = blob("map", "the processors, encoded")
CPUS = computed("cpus", "the processors as a string such as `0-3,8`, where -1 stands for any")
SCHEDSTAT = [u64("own_time", "when they were read"), s32("cpu", "the processor"),
             u16("version", "the version of /proc/schedstat")]

USER = [
    kind(64, "header-attr", "An event is declared, in the pipe format.",
         u32("pmu_type", "the event's type"), u32("attr_size", "the attr's size"),
         u64("config", "the event's config").hex(), blob("attr", "the whole attr").derived(),
         numbers("ids", "the event's ids", 8).hex().derived(), hooks="decode",
         layout="The payload is an attr, and then u64 ids to the end."),
    kind(65, "header-event-type", "An event is named, in old pipes.",
         u64("config", "the event's config").hex(), padded("name", "its name")),
    kind(66, "header-tracing-data", "The tracepoints' formats, in the pipe format.",
         u32("size", "the bytes that follow the record"), blob("data", "those bytes").derived(),
         hooks="decode", layout="Old versions of simpleperf count them in the record's size."),
    kind(67, "header-build-id", "A binary's build id.", PID,
         digest("build_id", "the id", 20), padded("filename", "the binary's path").after(4),
         hooks="decode", layout="With misc bit 0x8000, the byte after the id is its length."),
    kind(68, "finished-round", "perf has emptied every ring buffer once."),
    kind(69, "id-index", "Where each event id counts.",
         table("entries", "one entry for each id",
               row("id-entry", "Where one event id counts.", u64("id", "the id").hex(),
                   u64("index", "its ring buffer"), s64("cpu", "its processor, or -1"),
                   s64("tid", "its thread, or -1"))),
         table("guests", "one entry for each id, if there are guests",
               row("id-guest", "The guest that one event id counts in.",
                   s64("machine_pid", "the virtual machine's process"),
                   s64("vcpu", "its virtual processor"))).derived().optional(),
         hooks="decode", layout="Bytes that remain hold as many `id-guest` rows, with no count."),
    kind(70, "auxtrace-info", "How to decode the hardware trace.",
         u32("trace_type", "1 Intel PT, 2 BTS, 3 CoreSight, 4 Arm SPE, 5 s390, 6 HiSilicon PTT"),
         numbers("settings", "that decoder's settings", 8).hex().after(4)),
    kind(71, "auxtrace", "A piece of hardware trace.",
         u64("size", "the bytes that follow the record"), u64("offset", "their place in the trace"),
         u64("reference", "a unique mark, often a cycle count").hex(),
         u32("index", "the trace buffer"), TID, s32("cpu", "the processor, or -1"),
         blob("data", "the trace").derived(), hooks="decode"),
    kind(72, "auxtrace-error", "A hardware trace could not be decoded.",
         u32("error_type", "the error's class"),
         u32("code", "the error"), s32("cpu", "the processor"),
         PID, TID, u32("format", "the record's version"), u64("ip", "where").hex(),
         padded("message", "what went wrong").derived(),
         *sometimes(u64("own_time", "when"), s32("machine_pid", "the virtual machine's process"),
                    s32("vcpu", "its virtual processor")), hooks="decode",
         layout="After `ip` come a u64 time (from version 1), char[64] of message, and two u32 "
         "for the guest (from version 2)."),
    kind(73, "thread-map", "The threads that are observed.",
         table("threads", "the threads", row("thread-entry", "One observed thread.",
                                             s64("tid", "the thread, or -1 for all"),
                                             padded("comm", "its name", 16)))),
    kind(74, "cpu-map", "The processors that are observed.", MAP, CPUS,
         layout="A u16 picks the encoding. 0: u16 count, and a u16 for each. 1: u16 count of "
         "words, u16 word size, 4 spare bytes if that is 8, and the mask's words. 2: u8 for "
         "\"any\", a spare byte, u16 first and u16 last."),
    kind(75, "stat-config", "The settings of `perf stat`.",
         table("terms", "the settings", row(
             "stat-term", "One setting of `perf stat`.",
             u64("tag", "0 aggregation mode, 1 interval, 2 scaling, 3 aggregation level"),
             u64("value", "its value")))),
    kind(76, "stat", "One reading of `perf stat`.", ID, u32("cpu_index", "place in the CPU map"),
         u32("thread_index", "place in the thread map"), u64("value", "the count"),
         u64("time_enabled", "nanoseconds enabled"), u64("time_running", "nanoseconds counting")),
    kind(77, "stat-round", "A round of `perf stat` readings ended.",
         u64("round_type", "0 for an interval, 1 for the last"),
         u64("elapsed", "nanoseconds since the start")),
    kind(78, "event-update", "More about an event.",
         u64("update_type", "what follows `id`: 0 a unit, 1 a double, 2 a name, 3 a CPU map"), ID,
         *sometimes(padded("unit", "its unit"), f64("scale", "its counts' factor"),
                    padded("name", "its name"), MAP), CPUS, hooks="decode"),
    kind(79, "time-conv", "How to turn the processor's cycle counter into time.",
         u64("shift", "the shift"), u64("multiplier", "the factor"),
         u64("zero", "the time at cycle 0").hex(),
         u64("cycles", "the base of a short counter").hex().optional(),
         u64("mask", "the bits of a short counter").hex().optional(),
         u8("zero_is_valid", "1 if `zero` holds").optional(),
         u8("is_short", "1 if the counter is short").optional()),
    kind(80, "header-feature", "A feature section, in the pipe format.",
         u64("feature", "its bit's number"), blob("data", "its content")),
    kind(81, "compressed", "Records packed with zstd. They are delivered after it.",
         blob("data", "the packed bytes")),
    kind(82, "finished-init", "The records that describe the initial state have ended."),
    kind(83, "compressed2", "Records packed with zstd, and padded. They are delivered after it.",
         u64("size", "the bytes of `data`"), blob("data", "the packed bytes"), hooks="decode"),
    kind(84, "bpf-metadata", "A BPF program's metadata.", padded("program", "its name", 512),
         table("entries", "its variables", row("metadata-entry", "One variable of a BPF program.",
                                               padded("key", "its name", 64),
                                               padded("value", "its value", 256)))),
    kind(85, "schedstat-cpu", "A processor's scheduler statistics.", *SCHEDSTAT,
         u32("yields", "calls of sched_yield").after(2), u32("expired", "unused"),
         u32("schedules", "calls of the scheduler"), u32("idles", "how often it went idle"),
         u32("wakeups", "wake-ups"), u32("local_wakeups", "wake-ups on the same processor"),
         u64("run_time", "how long tasks ran"),
         u64("wait_time", "how long tasks waited to run"), u64("slices", "time slices")),
    kind(86, "schedstat-domain", "A scheduling domain's statistics.", *SCHEDSTAT,
         u16("domain", "the domain"),
         numbers("counters", "the columns of /proc/schedstat in that version, then padding", 4)),
]

# perf's own records have no trailer, and belong to no event.
USER = [replace(k, never_has=("event", "event_index", "id", "stream_id")
                + ("cpu_mode",) * (k.name != "header-build-id")) for k in USER]

UNKNOWN = kind(-1, "unknown", "A record whose type is not listed here, or that is malformed.",
               u32("record_type", "the record's type").derived(),
               u16("misc", "its misc field").hex().derived(), blob("data", "the payload"))

CAPS = "list:capabilities str:name str:value end"
SECTIONS = [
    Section(1, "tracing-data", "", "The tracepoints' formats; see [Tracepoints](#tracepoints)."),
    Section(2, "build-id", "", "`header-build-id` records, with type 0, to the end."),
    Section(3, "hostname", "str", "The machine's name."),
    Section(4, "osrelease", "str", "The kernel's release."),
    Section(5, "version", "str", "perf's version; it may be empty."),
    Section(6, "arch", "str", "The architecture, as `uname -m` gives it."),
    Section(7, "nrcpus", "u32:available u32:online", "The number of processors."),
    Section(8, "cpudesc", "str", "The processor's name."),
    Section(9, "cpuid", "str", "Its vendor, family and model."),
    Section(10, "total-mem", "u64", "The machine's memory in kB."),
    Section(11, "cmdline", "list str end", "perf's command line."),
    Section(12, "event-desc", "", "u32 count and u32 attr size; then for each event its attr, a "
            "u32 count of ids, its name as a str, and the u64 ids."),
    Section(13, "cpu-topology", "", "Two lists of str, with the processors of each package and "
            "of each core. Newer files add u32 core and u32 socket for each available processor, "
            "and then a list of str for the dies and a u32 die for each processor."),
    Section(14, "numa-topology", "list u32:node u64:total_kb u64:free_kb str:cpus end",
            "The memory nodes."),
    Section(15, "branch-stack", "flag", "The samples have branch stacks."),
    Section(16, "pmu-mappings", "list u32:type str:name end", "The names of event types."),
    Section(17, "group-desc", "list str:name u32:leader u32:members end", "The event groups."),
    Section(18, "auxtrace", "list64 u64:offset u64:size end", "Where the `auxtrace` records are."),
    Section(19, "stat", "flag", "`perf stat record` wrote the file."),
    Section(20, "cache", "u32:version list:caches u32:level u32:line_size u32:sets u32:ways "
            "str:type str:size str:cpus end", "The processor's caches."),
    Section(21, "sample-time", "u64:first u64:last", "The first and last sample's time."),
    Section(22, "mem-topology", "u64:version u64:block_size list64:nodes u64:node u64:size "
            "bitmap:blocks end", "The memory blocks of each node."),
    Section(23, "clockid", "u64", "The clock's resolution in nanoseconds, despite the name."),
    Section(24, "dir-format", "u64", "The version of the directory format."),
    Section(25, "bpf-prog-info", "list length:info length:data hex:arrays skip:info skip:data end",
            "The kernel's `bpf_prog_info` of each BPF program, and its arrays."),
    Section(26, "bpf-btf", "list u32:id length:data skip:data end", "BPF type information."),
    Section(27, "compressed", "u32:version u32:type u32:level u32:ratio u32:mmap_length",
            "How records are packed; type 1 is zstd. It may be all zeros."),
    Section(28, "cpu-pmu-caps", "list str:name str:value end", "What the core PMU can do."),
    Section(29, "clock-data", "u32:version u32:clockid wall:wall u64:clock_time",
            "One moment, on the wall clock and on the recording's clock."),
    Section(30, "hybrid-topology", "list str:pmu str:cpus end", "The processors of each type."),
    Section(31, "pmu-caps", f"list {CAPS} str:pmu end", "What the other PMUs can do."),
    Section(32, "cpu-domain-info", "", "The scheduling domains. Weft gives only the bytes."),
    Section(33, "e-machine", "u32:machine hex32:flags", "The ELF machine and flags."),
    Section(34, "cln-size", "u32", "A cache line's bytes."),
    Section(35, "memory-ranges", "list hex:base hex:length s32:node u8:local u8:remote end",
            "The physical memory ranges."),
    Section(36, "boot-id", "str", "The kernel's boot id."),
    Section(128, "simpleperf-file", "", "Symbol tables. Weft gives only the bytes."),
    Section(129, "simpleperf-meta-info", "", "Keys and values, each ending in a NUL."),
    Section(132, "simpleperf-file2", "", "Symbol tables in protobuf. Weft gives only the bytes."),
]

SCHEMA = Schema("perf", COMMON, [*KERNEL, *USER, UNKNOWN], sections=SECTIONS)
