# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Every event of the GHC eventlog. The templates give the text of `ghc-events show`."""

from schemagen.model import (Enum, Schema, Value, blob, flag, kind, numbers, s32, string, strings,
                             text, u8, u16, u32, u64)

STOP_STATUS = Enum("stop-status", "Why a thread stopped running.", [
    Value(0, "unknown", "no reason, or one that is not listed here", "No stop thread status"),
    Value(1, "heap-overflow", "its allocation area is full", "heap overflow"),
    Value(2, "stack-overflow", "its stack must grow", "stack overflow"),
    Value(3, "yielding", "it yielded, or its time slice ended", "thread yielding"),
    Value(4, "blocked", "it blocked; written up to GHC 7.0 and by Mercury", "thread blocked"),
    Value(5, "finished", "it ended", "thread finished"),
    Value(6, "foreign-call", "it makes a safe foreign call", "making a foreign call"),
    Value(7, "mvar", "it waits to take or put an MVar", "blocked on an MVar"),
    Value(8, "black-hole", "it waits for another thread's thunk", "blocked on a black hole"),
    Value(9, "read", "it waits to read", "blocked on I/O read"),
    Value(10, "write", "it waits to write", "blocked on I/O write"),
    Value(11, "delay", "it sleeps", "blocked on threadDelay"),
    Value(12, "stm", "it waits in an STM retry", "blocked in STM retry"),
    Value(13, "do-proc", "it waits for a Windows procedure", "blocked on asyncDoProc"),
    Value(18, "throw-to", "it waits for an exception to be delivered", "blocked in throwTo"),
    Value(20, "mvar-read", "it waits to read an MVar", "blocked reading an MVar"),
])
CAPSET_TYPE = Enum("capset-type", "What the members of a capability set share.", [
    Value(0, "unknown", "something that is not listed here", "CapsetUnknown"),
    Value(1, "custom", "something that the program chose", "CapsetCustom"),
    Value(2, "os-process", "a process", "CapsetOsProcess"),
    Value(3, "clock-domain", "a clock", "CapsetClockDomain"),
])
BREAKDOWN = Enum("breakdown", "What a heap profile's bands stand for.", [
    Value(0, "unknown", "something that is not listed here"),
    Value(1, "cost-centre", "`-hc`", "cost centre"),
    Value(2, "module", "`-hm`"),
    Value(3, "closure-description", "`-hd`", "closure description"),
    Value(4, "type", "`-hy`", "type description"),
    Value(5, "retainer", "`-hr`"),
    Value(6, "biography", "`-hb`"),
    Value(7, "closure-type", "`-hT`", "closure type"),
    Value(8, "info-table", "`-hi`", "info table"),
    Value(9, "era", "`-he`"),
])
MESSAGE_TAG = Enum("message-tag", "The type of a message between Eden's machines.", [
    Value(0, "unknown", "a tag that is not listed here"),
    Value(0x50, "ready", "a machine has started", "Ready"),
    Value(0x51, "new-pe", "a machine has joined", "NewPE"),
    Value(0x52, "pe-tids", "the list of machines", "PETIDS"),
    Value(0x53, "finish", "the run ends", "Finish"),
    Value(0x54, "fail-pe", "a machine has failed", "FailPE"),
    Value(0x55, "rfork", "a remote process is to be started", "RFork"),
    Value(0x56, "connect", "a sender connects to an inport", "Connect"),
    Value(0x57, "data", "a whole value", "DataMes"),
    Value(0x58, "head", "one element of a stream", "Head"),
    Value(0x59, "constr", "a constructor", "Constr"),
    Value(0x5a, "part", "a part of a large message", "Part"),
    Value(0x5b, "terminate", "a sender is to stop", "Terminate"),
    Value(0x5c, "packet", "several messages in one", "Packet"),
])

THREAD = u32("thread", "the Haskell thread's number")
CAPSET = u32("capset", "the capability set")
TARGET = u16("target_cap", "the capability concerned")
VICTIM = u16("victim_cap", "the capability that had the spark")
TASK = u64("task", "the runtime's handle of an OS thread").hex()
TID = u64("tid", "the kernel's thread id")
SIZE = u64("size", "a number of bytes")
MESSAGE = text("message", "the text")

SCHEDULER = [
    kind(0, "create-thread", "A thread was created.", THREAD, text="creating thread {thread}"),
    kind(1, "run-thread", "A thread began to run.", THREAD, text="running thread {thread}"),
    kind(2, "stop-thread", "A thread stopped running.", THREAD,
         u16("status", "why, in the numbering of GHC 7.8.3 and later").of(STOP_STATUS),
         u32("info", "the black hole's owner, or the size of the overflowed stack").optional(),
         text="stopping thread {thread} ({status})", hooks="decode print"),
    kind(3, "thread-runnable", "A thread became ready to run.", THREAD,
         text="thread {thread} is runnable"),
    kind(4, "migrate-thread", "A thread moved to another capability.", THREAD,
         u16("new_cap", "where it went"), text="migrating thread {thread} to cap {new_cap}"),
    kind(7, "shutdown", "A capability shut down. Later runtimes write `cap-delete`.",
         text="shutting down"),
    kind(8, "thread-wakeup", "A blocked thread was woken.", THREAD,
         u16("other_cap", "the thread's capability"),
         text="waking up thread {thread} on cap {other_cap}"),
    kind(17, "startup", "The runtime started. It is written up to GHC 7.10.",
         u16("n_caps", "the number of capabilities"), text="startup: {n_caps} capabilities"),
    kind(18, "block-marker", "A block of one capability's events begins.",
         u32("size", "the block's bytes, counted from the marker's first"),
         u64("end_time", "when the block was closed"),
         u16("target_cap", "the block's capability; 65535 for none"),
         text="event block: cap {target_cap}, end time: {end_time}"),
    kind(44, "thread-label", "A thread was given a name.", THREAD, text("label", "the name"),
         text='thread {thread} has label "{label}"'),
    kind(45, "cap-create", "A capability was created.", TARGET, text="created cap {target_cap}"),
    kind(46, "cap-delete", "A capability was deleted.", TARGET, text="deleted cap {target_cap}"),
    kind(47, "cap-disable", "A capability was disabled.", TARGET,
         text="disabled cap {target_cap}"),
    kind(48, "cap-enable", "A capability was enabled.", TARGET, text="enabled cap {target_cap}"),
    kind(55, "task-create", "An OS thread joined the runtime.", TASK, TARGET, TID,
         text="task {task} created on cap {target_cap} with OS kernel thread {tid}"),
    kind(56, "task-migrate", "An OS thread moved to another capability.", TASK,
         u16("old_cap", "where it was"), u16("new_cap", "where it went"),
         text="task {task} migrated from cap {old_cap} to cap {new_cap}"),
    kind(57, "task-delete", "An OS thread left the runtime.", TASK, text="task {task} deleted"),
    kind(59, "hack-bug-t9003", "Marks the stop statuses of GHC 7.8.3. It is declared, and never "
         "written."),
]

SPARKS = [
    kind(5, "run-spark", "A spark was run. It is written up to GHC 7.0.", THREAD,
         text="running a local spark"),
    kind(6, "steal-spark", "A spark was stolen. It is written up to GHC 7.0.", THREAD, VICTIM,
         text="stealing a spark from cap {victim_cap}"),
    kind(15, "create-spark-thread", "A thread was created to run sparks.", THREAD,
         text="creating spark thread {thread}"),
    kind(34, "spark-counters", "A capability's spark totals so far.",
         u64("created", "sparks made"), u64("dud", "sparks that were already evaluated"),
         u64("overflowed", "sparks that found the pool full"), u64("converted", "sparks run"),
         u64("collected", "sparks that the collector dropped"),
         u64("fizzled", "sparks that another thread evaluated first"),
         u64("remaining", "sparks in the pool"),
         text="spark stats: {created} created, {converted} converted, {remaining} remaining "
         "({overflowed} overflowed, {dud} dud, {collected} GC'd, {fizzled} fizzled)"),
    kind(35, "spark-create", "A spark was made.", text="spark created"),
    kind(36, "spark-dud", "A spark was already evaluated.", text="dud spark discarded"),
    kind(37, "spark-overflow", "A spark found the pool full.", text="overflowed spark discarded"),
    kind(38, "spark-run", "A spark was run.", text="running a local spark"),
    kind(39, "spark-steal", "A spark was stolen.", VICTIM,
         text="stealing a spark from cap {victim_cap}"),
    kind(40, "spark-fizzle", "Another thread evaluated a spark first.", text="spark fizzled"),
    kind(41, "spark-gc", "The collector dropped a spark.", text="spark GCed"),
]

COLLECTOR = [
    kind(9, "gc-start", "A collection began.", text="starting GC"),
    kind(10, "gc-end", "A collection ended.", text="finished GC"),
    kind(11, "request-seq-gc", "A sequential collection was asked for.",
         text="requesting sequential GC"),
    kind(12, "request-par-gc", "A parallel collection was asked for.",
         text="requesting parallel GC"),
    kind(20, "gc-idle", "A collector thread ran out of work.", text="GC idle"),
    kind(21, "gc-work", "A collector thread found work.", text="GC working"),
    kind(22, "gc-done", "A collector thread finished.", text="GC done"),
    kind(49, "heap-allocated", "What a capability has allocated so far.", CAPSET, SIZE,
         text="allocated on heap capset {capset}: {size} total bytes till now"),
    kind(50, "heap-size", "The memory that the heap holds.", CAPSET, SIZE,
         text="size of heap capset {capset}: {size} bytes"),
    kind(51, "heap-live", "The live data after a major collection.", CAPSET, SIZE,
         text="live data in heap capset {capset}: {size} bytes"),
    kind(52, "heap-info-ghc", "The heap's settings.", CAPSET,
         u16("generations", "the number of generations"),
         u64("max_heap_size", "the limit in bytes; 0 for none"),
         u64("alloc_area_size", "the nursery's bytes"), u64("mblock_size", "a megablock's bytes"),
         u64("block_size", "a block's bytes"),
         text="heap stats for heap capset {capset}: generations {generations}, {max_heap_size} "
         "bytes max heap size, {alloc_area_size} bytes alloc area size, {mblock_size} bytes "
         "mblock size, {block_size} bytes block size"),
    kind(53, "gc-stats-ghc", "What a collection did.", CAPSET,
         u16("generation", "the oldest generation collected"), u64("copied", "bytes copied"),
         u64("slop", "bytes unused at the ends of blocks"),
         u64("fragmentation", "bytes unused in megablocks"),
         u32("n_threads", "the number of collector threads"),
         u64("max_copied", "bytes copied by the busiest thread"),
         u64("total_copied", "bytes copied by all threads"),
         u64("balanced_copied", "bytes copied in balance; since GHC 8.4").optional(),
         text="GC stats for heap capset {capset}: generation {generation}, {copied} bytes "
         "copied, {slop} bytes slop, {fragmentation} bytes fragmentation, {n_threads} par threads, "
         "{max_copied} bytes max par copied, {total_copied} bytes total par copied",
         hooks="print"),
    kind(54, "gc-global-sync", "Every capability has stopped for a collection.",
         text="all caps stopped for GC"),
    kind(90, "mem-return", "Memory went back to the system.", CAPSET,
         u32("current", "megablocks held"), u32("needed", "megablocks needed"),
         u32("returned", "megablocks given back"),
         text="memory returned (mblocks): current({current}) needed({needed}) "
         "returned({returned})"),
    kind(91, "blocks-size", "The memory in the heap's blocks.", CAPSET, SIZE,
         text="blocks size of heap capset {capset}: {size} bytes"),
    kind(200, "conc-mark-begin", "The non-moving collector began to mark.",
         text="concurrent mark began"),
    kind(201, "conc-mark-end", "The non-moving collector finished marking.",
         u32("marked", "objects marked"), text="concurrent mark ended: marked {marked} objects"),
    kind(202, "conc-sync-begin", "The pause after marking began.",
         text="post-mark synchronization began"),
    kind(203, "conc-sync-end", "The pause after marking ended.",
         text="post-mark synchronization ended"),
    kind(204, "conc-sweep-begin", "The non-moving collector began to sweep.",
         text="concurrent sweep began"),
    kind(205, "conc-sweep-end", "The non-moving collector finished sweeping.",
         text="concurrent sweep ended"),
    kind(206, "conc-upd-rem-set-flush", "A capability flushed its update remembered set.", TARGET,
         text="update remembered set flushed by {target_cap}"),
    kind(207, "nonmoving-heap-census", "The state of one non-moving allocator.",
         u16("block_size", "its block size in bytes"), u32("active", "active segments"),
         u32("filled", "filled segments"), u32("live", "live blocks"),
         text="nonmoving heap census {block_size}: {active} active segments, {filled} filled "
         "segments, {live} live blocks", hooks="decode",
         layout="Before GHC 9.10 the event has 13 bytes, and starts with a u8 that holds the "
         "block size's logarithm."),
    kind(208, "nonmoving-pruned-segments", "Free non-moving segments were released.",
         u32("pruned", "segments released"), u32("retained", "free segments kept"),
         text="nonmoving segments pruned: {pruned} pruned segments, {retained} free segments "
         "retained"),
]

PROGRAM = [
    kind(16, "log-msg", "A message from the runtime.", MESSAGE, text="{message}"),
    kind(19, "user-msg", "A message from `traceEvent`.", MESSAGE, text="{message}"),
    kind(58, "user-marker", "A marker from `traceMarker`.", MESSAGE, text="marker: {message}"),
    kind(181, "user-binary-msg", "A message from `traceBinaryEvent`.", blob("data", "the bytes"),
         hooks="print"),
    kind(25, "capset-create", "A capability set was created.", CAPSET,
         u16("capset_type", "what its members share").of(CAPSET_TYPE),
         text="created capset {capset} of type {capset_type}"),
    kind(26, "capset-delete", "A capability set was deleted.", CAPSET,
         text="deleted capset {capset}"),
    kind(27, "capset-assign-cap", "A capability joined a set.", CAPSET, TARGET,
         text="assigned cap {target_cap} to capset {capset}"),
    kind(28, "capset-remove-cap", "A capability left a set.", CAPSET, TARGET,
         text="removed cap {target_cap} from capset {capset}"),
    kind(29, "rts-identifier", "The runtime's version and flavour.", CAPSET,
         text("identifier", "a name such as `GHC-9.0.2 rts_thr_l`"),
         text='capset {capset}: RTS version "{identifier}"'),
    kind(30, "program-args", "The program's command line.", CAPSET,
         strings("args", "the arguments"), text="capset {capset}: args: {args}"),
    kind(31, "program-env", "The program's environment. It is written up to GHC 8.6.", CAPSET,
         strings("env", "the variables"), text="capset {capset}: env: {env}"),
    kind(32, "osprocess-pid", "The process's id.", CAPSET, u32("pid", "the id"),
         text="capset {capset}: pid {pid}"),
    kind(33, "osprocess-ppid", "The parent process's id.", CAPSET, u32("ppid", "the id"),
         text="capset {capset}: parent pid {ppid}"),
    kind(42, "intern-string", "A string was given a number. GHC does not write it.",
         text("text", "the string", leaving=4), u32("id", "its number"),
         text='Interned string: "{text}" with id {id}'),
    kind(43, "wall-clock-time", "The wall clock at this event's time.", CAPSET,
         u64("seconds", "seconds since 1970"), u32("nanoseconds", "nanoseconds past that second"),
         text="capset {capset}: wall clock time {seconds}s {nanoseconds}ns (unix epoch)"),
]

PROCESS = u32("process", "the Eden process")
MACHINE = u16("machine", "the Eden machine")
TAG = u8("tag", "the message's type").of(MESSAGE_TAG)
SENDER = (u32("sender_process", "the sending process"), u32("sender_thread", "the sending thread"))
RECEIVER = (u32("receiver_process", "the receiving process"), u32("inport", "its inport"))

EDEN = [
    kind(23, "version", "Eden's compiler version.", text("version", "the version"),
         text="compiler version is {version}"),
    kind(24, "program-invocation", "Eden's command line.", text("command", "the command line"),
         text="program invocation: {command}"),
    kind(60, "eden-start-receive", "A machine began to receive.", text="starting to receive"),
    kind(61, "eden-end-receive", "A machine finished receiving.", text="stop receiving"),
    kind(62, "create-process", "An Eden process was created.", PROCESS,
         text="creating process {process}"),
    kind(63, "kill-process", "An Eden process ended.", PROCESS, text="killing process {process}"),
    kind(64, "assign-thread-to-process", "A thread joined an Eden process.", THREAD, PROCESS,
         text="assigning thread {thread} to process {process}"),
    kind(65, "create-machine", "An Eden machine started.", MACHINE,
         u64("real_time", "the time since 1970, in units of 10 ns"),
         text="creating machine {machine} at {real_time}"),
    kind(66, "kill-machine", "An Eden machine ended.", MACHINE, text="killing machine {machine}"),
    kind(67, "send-message", "A message went to another machine.", TAG, *SENDER,
         u16("receiver_machine", "the receiving machine"), *RECEIVER,
         text="sending message with tag {tag} from process {sender_process}, thread "
         "{sender_thread} to machine {receiver_machine}, process {receiver_process} on inport "
         "{inport}"),
    kind(68, "receive-message", "A message came from another machine.", TAG, *RECEIVER,
         u16("sender_machine", "the sending machine"), *SENDER, u32("size", "the message's size"),
         text="receiving message with tag {tag} at process {receiver_process}, inport {inport} "
         "from machine {sender_machine}, process {sender_process}, thread {sender_thread} with "
         "size {size}"),
    kind(69, "send-receive-local-message", "A message passed within a machine.", TAG, *SENDER,
         *RECEIVER, text="sending/receiving message with tag {tag} from process "
         "{sender_process}, thread {sender_thread} to process {receiver_process} on inport "
         "{inport}"),
]

CONJUNCTION = u64("dynamic_id", "this run of the conjunction").hex()
FUTURE = u64("future", "the future").hex()

MERCURY = [
    kind(100, "mer-start-par-conjunction", "A parallel conjunction began.", CONJUNCTION,
         u32("static_id", "its place in the source, as an interned string"),
         text="Start a parallel conjunction {dynamic_id}, static_id: {static_id}"),
    kind(101, "mer-stop-par-conjunction", "A parallel conjunction ended.", CONJUNCTION,
         text="End par conjunction: {dynamic_id}"),
    kind(102, "mer-stop-par-conjunct", "One conjunct ended.", CONJUNCTION,
         text="End par conjunct: {dynamic_id}"),
    kind(103, "mer-create-spark", "A conjunct became a spark.", CONJUNCTION,
         u32("spark", "the spark"),
         text="Create spark for conjunction: {dynamic_id} spark: 0x{spark:x}"),
    kind(104, "mer-fut-create", "A future was created.", FUTURE,
         u32("name_id", "its name, as an interned string"),
         text="Create future {future} named {name_id}"),
    kind(105, "mer-fut-wait-nosuspend", "A future was ready when needed.", FUTURE,
         text="Wait didn't suspend for future: {future}"),
    kind(106, "mer-fut-wait-suspended", "A context waits for a future.", FUTURE,
         text="Wait suspended on future: {future}"),
    kind(107, "mer-fut-signal", "A future got its value.", FUTURE,
         text="Signaled future {future}"),
    kind(108, "mer-looking-for-global-context", "An engine looks for a context.",
         text="Looking for global thread to resume"),
    kind(109, "mer-work-stealing", "An engine tries to steal a spark.",
         text="Trying to steal a spark"),
    kind(110, "mer-release-context", "A context went back to the pool.", THREAD,
         text="Releasing thread {thread} to the free pool"),
    kind(111, "mer-engine-sleeping", "An engine goes to sleep.", text="Capability going to sleep"),
    kind(112, "mer-looking-for-local-spark", "An engine looks for a spark of its own.",
         text="Looking for a local spark to execute"),
    kind(113, "mer-calling-main", "The program's entry point is called.",
         text="About to call the program entry point"),
]

NUMBER = u32("number", "the perf event's number in this log")
PROFILE = u8("profile", "the heap profile's number")
RESIDENCY = u64("residency", "the band's bytes")
ERA = u64("era", "the census's number")
STACK = numbers("stack", "cost centres, innermost first and without MAIN", 4, count=1)
COUNTER = u64("id", "the counter").hex()
FILTERS = [string(f"{name}_filter", f"the {name.replace('_', ' ')} filter; empty for none")
           for name in ("module", "closure", "type", "cost_centre", "cost_centre_stack",
                        "retainer", "biography")]

PROFILING = [
    kind(140, "perf-name", "A perf event was given a number.", NUMBER, text("name", "its name"),
         text='perf event {number} named "{name}"'),
    kind(141, "perf-counter", "A perf event was sampled.", NUMBER, TID,
         u64("period", "the sample's period"), hooks="print"),
    kind(142, "perf-tracepoint", "A tracepoint was hit.", NUMBER, TID,
         text="perf event tracepoint {number} reached in OS thread {tid}"),
    kind(160, "heap-prof-begin", "A heap profile began.", PROFILE,
         u64("period", "nanoseconds between censuses"),
         u32("breakdown", "what the bands stand for").of(BREAKDOWN), *FILTERS,
         text="start heap profiling {profile} at sampling period {period} broken down by "
         "{breakdown}", hooks="print"),
    kind(161, "heap-prof-cost-centre", "A cost centre was declared.", u32("id", "its number"),
         string("label", "its name"), string("module", "its module"),
         string("location", "its place in the source"), u8("flags", "bit 0 marks a CAF"),
         flag("is_caf", "whether it is a constant applicative form"),
         text="cost centre {id} {label} in {module} at {location}", hooks="decode print"),
    kind(162, "heap-prof-sample-begin", "A heap census began.", ERA,
         text="start heap prof sample {era}"),
    kind(163, "heap-prof-sample-cost-centre", "One band of a census, by cost centres.", PROFILE,
         RESIDENCY, STACK,
         text="heap prof sample {profile}, residency {residency}, cost centre stack {stack}"),
    kind(164, "heap-prof-sample-string", "One band of a census, by name.", PROFILE, RESIDENCY,
         string("label", "the band's name, or an info table's address"),
         text="heap prof sample {profile}, residency {residency}, label {label}"),
    kind(165, "heap-prof-sample-end", "A heap census ended.", ERA, text="end prof sample {era}"),
    kind(166, "heap-bio-prof-sample-begin", "A biographical census follows. All are written at "
         "exit.", ERA, u64("sample_time", "when the census was taken"),
         text="start heap prof sample {era} at time {sample_time}"),
    kind(167, "prof-sample-cost-centre", "One tick of the time profile.",
         u32("target_cap", "the capability that was sampled"), u64("tick", "the tick's number"),
         STACK, text="cap no {target_cap}, prof sample {tick}, cost centre stack {stack}"),
    kind(168, "prof-begin", "A time profile began.", u64("interval", "nanoseconds between ticks"),
         text="start time profiling, tick interval {interval} (ns)"),
    kind(169, "ipe", "Where an info table comes from.", u64("address", "its address").hex(),
         string("table_name", "its symbol"), string("closure_type", "its closure type's number"),
         string("haskell_type", "its Haskell type"), string("label", "the enclosing binding"),
         string("module", "its module"), string("location", "its place in the source"),
         text="Info Table: {address:x}:{closure_type}:{table_name} - {location}"),
    kind(210, "ticky-counter-def", "A ticky counter was declared.", COUNTER,
         u16("arity", "the function's arity"), string("kinds", "its arguments' kinds"),
         string("name", "its name"), u64("info_table", "its info table").hex().optional(),
         string("json", "more about it, in JSON").optional(),
         text=", arity: {arity}, def kinds: {kinds}, name: {name}, itbl: {info_table:x}",
         hooks="print"),
    kind(211, "ticky-counter-sample", "A ticky counter's values since its last sample.", COUNTER,
         u64("entries", "how often the closure was entered"), u64("allocs", "bytes it allocated"),
         u64("allocd", "bytes allocated for it"),
         text=": entry count: {entries}, {allocs} allocs, {allocd} allocd", hooks="print"),
    kind(212, "ticky-counter-begin-sample", "Ticky samples follow.",
         text="ticky begin counter sample"),
]

UNKNOWN = kind(-1, "unknown", "An event whose id is not listed here, or that fits no known layout.",
               u16("id", "the event's id").derived(), blob("data", "the payload"))

SCHEMA = Schema(
    "eventlog",
    common=[s32("cap", "the capability, or -1 for none").derived().optional()],
    kinds=[*sorted(SCHEDULER + SPARKS + COLLECTOR + PROGRAM + EDEN + MERCURY + PROFILING,
                   key=lambda k: k.ids), UNKNOWN],
    constructible=True,
)
