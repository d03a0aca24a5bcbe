/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include <dlfcn.h>
#include <gio/gio.h>

/* GLib is not instrumented, and its locks are futexes, so ThreadSanitizer sees none of the order
 * that it gives. These functions take the place of GLib's for every other library. Each calls the
 * real one, and declares the order that it promises, on the one object concerned. */

void __tsan_acquire (void *object);
void __tsan_release (void *object);
void AnnotateIgnoreWritesBegin (const char *file, int line);
void AnnotateIgnoreWritesEnd (const char *file, int line);

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define REAL(name)                                                                                 \
  ({                                                                                               \
    static gpointer real;                                                                          \
                                                                                                   \
    if (__atomic_load_n (&real, __ATOMIC_RELAXED) == NULL)                                         \
      __atomic_store_n (&real, dlsym (RTLD_NEXT, #name), __ATOMIC_RELAXED);                        \
    (__typeof__ (&name)) __atomic_load_n (&real, __ATOMIC_RELAXED);                                \
  })

#define ACQUIRES(name, Type)                                                                       \
  void (name) (Type * object)                                                                      \
  {                                                                                                \
    REAL (name) (object);                                                                          \
    __tsan_acquire (object);                                                                       \
  }

#define RELEASES(name, Type)                                                                       \
  void (name) (Type * object)                                                                      \
  {                                                                                                \
    __tsan_release (object);                                                                       \
    REAL (name) (object);                                                                          \
  }

/* Whoever drops the last reference must see what the other owners did. Which call is the last
 * cannot be told from outside, so a lock keeps each call together with its annotations. */
#define UNREFS(name, Type)                                                                         \
  void (name) (Type * object)                                                                      \
  {                                                                                                \
    begin_unref (object);                                                                          \
    REAL (name) (object);                                                                          \
    end_unref ();                                                                                  \
  }

/* For a call that changes memory under a lock inside GLib, where no annotation can reach. */
#define UNCHECKED(statement)                                                                       \
  G_STMT_START                                                                                     \
  {                                                                                                \
    AnnotateIgnoreWritesBegin (__FILE__, __LINE__);                                                \
    statement;                                                                                     \
    AnnotateIgnoreWritesEnd (__FILE__, __LINE__);                                                  \
  }                                                                                                \
  G_STMT_END

#define REGISTERS(Result, name, parameters, arguments)                                             \
  Result (name) parameters                                                                         \
  {                                                                                                \
    Result result;                                                                                 \
    UNCHECKED (result = REAL (name) arguments);                                                    \
    return result;                                                                                 \
  }

#define EXTENDS(name, parameters, arguments)                                                       \
  void (name) parameters                                                                           \
  {                                                                                                \
    UNCHECKED (REAL (name) arguments);                                                             \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

/* These are taken past the annotations, so they add no order that ThreadSanitizer would see. */
static GMutex unref_lock;
static GMutex class_lock;
static __thread guint unref_depth;
static __thread guint class_depth;

static void
begin_unref (gpointer object)
{
  if (unref_depth++ == 0)
    REAL (g_mutex_lock) (&unref_lock);
  __tsan_release (object);
  __tsan_acquire (object);
}

static void
end_unref (void)
{
  if (--unref_depth == 0)
    REAL (g_mutex_unlock) (&unref_lock);
}

ACQUIRES (g_mutex_lock, GMutex)
RELEASES (g_mutex_unlock, GMutex)
UNREFS (g_array_unref, GArray)
UNREFS (g_bytes_unref, GBytes)
UNREFS (g_hash_table_unref, GHashTable)
UNREFS (g_ptr_array_unref, GPtrArray)
ACQUIRES (g_rec_mutex_lock, GRecMutex)
RELEASES (g_rec_mutex_unlock, GRecMutex)

gboolean
g_mutex_trylock (GMutex *mutex)
{
  gboolean is_taken = REAL (g_mutex_trylock) (mutex);

  if (is_taken)
    __tsan_acquire (mutex);
  return is_taken;
}

void
g_cond_wait (GCond *cond, GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_cond_wait) (cond, mutex);
  __tsan_acquire (mutex);
}

/* The same as above, with atomic operations that are instrumented. */
gboolean
g_atomic_ref_count_dec (gatomicrefcount *count)
{
  return g_atomic_int_dec_and_test (count);
}

/* A finalizer may wait for another thread, so it must not run under the lock. */
void
g_object_unref (gpointer object)
{
  int *count = (int *) &((GObject *) object)->ref_count;

  for (int old = g_atomic_int_get (count); old > 1; old = g_atomic_int_get (count))
    if (g_atomic_int_compare_and_exchange (count, old, old - 1))
      return;
  REAL (g_object_unref) (object);
}

/* A class is published without a lock, by the thread that first needs it. */
gpointer
g_object_new (GType type, const char *first_name, ...)
{
  va_list arguments;
  GObject *object;

  if (class_depth++ == 0)
    REAL (g_mutex_lock) (&class_lock);
  if (g_type_class_peek (type) == NULL)
    __tsan_release (g_type_class_ref (type));
  __tsan_acquire (g_type_class_peek (type));
  if (--class_depth == 0)
    REAL (g_mutex_unlock) (&class_lock);

  va_start (arguments, first_name);
  object = g_object_new_valist (type, first_name, arguments);
  va_end (arguments);
  return object;
}

static __thread GDestroyNotify clear_box;

static void
acquire_and_clear (gpointer block)
{
  __tsan_acquire (block);
  if (clear_box != NULL)
    clear_box (block);
}

void
g_atomic_rc_box_release_full (gpointer block, GDestroyNotify clear)
{
  clear_box = clear;
  __tsan_release (block);
  REAL (g_atomic_rc_box_release_full) (block, acquire_and_clear);
}

/* A queue's own link is made by one thread and freed by another, under a lock inside GLib. */
void
g_async_queue_push (GAsyncQueue *queue, gpointer item)
{
  __tsan_release (item);
  UNCHECKED (REAL (g_async_queue_push) (queue, item));
}

gpointer
g_async_queue_try_pop (GAsyncQueue *queue)
{
  gpointer item = REAL (g_async_queue_try_pop) (queue);

  if (item != NULL)
    __tsan_acquire (item);
  return item;
}

gboolean (g_once_init_enter) (volatile void *location)
{
  gboolean is_first = REAL (g_once_init_enter) (location);

  __tsan_acquire ((void *) location);
  return is_first;
}

void (g_once_init_leave) (volatile void *location, gsize result)
{
  __tsan_release ((void *) location);
  REAL (g_once_init_leave) (location, result);
}

/* A task returns by attaching a source, and pushes the context when that is dispatched. The
 * context's own tables change under a lock inside GLib. */
guint
g_source_attach (GSource *source, GMainContext *context)
{
  guint id;

  __tsan_release (context != NULL ? context : g_main_context_default ());
  UNCHECKED (id = REAL (g_source_attach) (source, context));
  return id;
}

void
g_source_unref (GSource *source)
{
  UNCHECKED (REAL (g_source_unref) (source));
}

/* The tables of quarks, types and signals grow in whichever thread first needs an entry. */
REGISTERS (GQuark, g_quark_from_string, (const char *text), (text))
REGISTERS (GQuark, g_quark_from_static_string, (const char *text), (text))
REGISTERS (const char *, g_intern_static_string, (const char *text), (text))
REGISTERS (GType, g_type_register_static,
           (GType parent, const char *name, const GTypeInfo *info, GTypeFlags flags),
           (parent, name, info, flags))
REGISTERS (GType, g_type_register_static_simple,
           (GType parent, const char *name, guint class_size, GClassInitFunc class_init, guint size,
            GInstanceInitFunc init, GTypeFlags flags),
           (parent, name, class_size, class_init, size, init, flags))
REGISTERS (GType, g_boxed_type_register_static,
           (const char *name, GBoxedCopyFunc copy, GBoxedFreeFunc release), (name, copy, release))
REGISTERS (GType, g_enum_register_static, (const char *name, const GEnumValue *values),
           (name, values))
REGISTERS (GType, g_flags_register_static, (const char *name, const GFlagsValue *values),
           (name, values))
REGISTERS (gpointer, g_type_class_ref, (GType type), (type))
EXTENDS (g_type_add_interface_static, (GType type, GType interface, const GInterfaceInfo *info),
         (type, interface, info))
EXTENDS (g_type_interface_add_prerequisite, (GType interface, GType type), (interface, type))

/* GLib's own would make the key's quark without passing through the function above. */
void
g_object_set_data (GObject *object, const char *key, gpointer data)
{
  g_object_set_qdata (object, g_quark_from_string (key), data);
}

void
g_object_set_data_full (GObject *object, const char *key, gpointer data, GDestroyNotify destroy)
{
  g_object_set_qdata_full (object, g_quark_from_string (key), data, destroy);
}

ACQUIRES (g_main_context_push_thread_default, GMainContext)

typedef struct
{
  GTask *task;
  GTaskThreadFunc function;
} Work;

/* GLib's pool passes its own memory between its threads, so a task gets a plain thread. */
static gpointer
run_task (gpointer data)
{
  g_autofree Work *work = data;
  g_autoptr (GTask) task = work->task;

  work->function (task, g_task_get_source_object (task), g_task_get_task_data (task),
                  g_task_get_cancellable (task));
  return NULL;
}

void
g_task_run_in_thread (GTask *task, GTaskThreadFunc function)
{
  Work work = { g_object_ref (task), function };

  g_thread_unref (g_thread_new ("task", run_task, g_memdup2 (&work, sizeof work)));
}
