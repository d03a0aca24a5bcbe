/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <capstone.h>
#include <elf.h>
#include <glib/gi18n-lib.h>
#include <gmodule.h>

#include "weft-code-reader-private.h"
#include "weft-disassemble-private.h"
#include "weft-search-private.h"

/* Capstone is loaded when it is first needed. Linked, it would cost every run 3 MB. */
#define CAPSTONE_SONAME "libcapstone.so." G_STRINGIFY (CS_API_MAJOR)
#define MAX_INSTRUCTIONS (1 << 20)

typedef struct
{
  __typeof__ (cs_open) *open;
  __typeof__ (cs_option) *option;
  __typeof__ (cs_disasm) *disasm;
  __typeof__ (cs_insn_group) *insn_group;
  __typeof__ (cs_free) *free;
  __typeof__ (cs_close) *close;
} Capstone;

typedef struct
{
  guint machine;
  cs_arch arch;
  cs_mode mode;
  guint step; /* the least size of an instruction */
} Machine;

static const Machine machines[] = {
  { .machine = EM_X86_64, .arch = CS_ARCH_X86, .mode = CS_MODE_64, .step = 1 },
  { .machine = EM_386, .arch = CS_ARCH_X86, .mode = CS_MODE_32, .step = 1 },
  { .machine = EM_AARCH64, .arch = CS_ARCH_ARM64, .mode = CS_MODE_ARM, .step = 4 },
};

typedef struct
{
  const Capstone *capstone;
  csh handle;
  const Machine *machine;
  WeftCodeReader *reader;
  GHashTable *starts; /* offsets in the present function that are known to begin an instruction */
  guint64 begin;      /* of that function */
  gsize size;
} Decoder;

static gpointer
load_capstone (gpointer unused)
{
  static Capstone capstone;
  GModule *module = g_module_open (CAPSTONE_SONAME, G_MODULE_BIND_LOCAL | G_MODULE_BIND_LAZY);

#define FIND(name) g_module_symbol (module, "cs_" #name, (gpointer *) &capstone.name)
  return module != NULL && FIND (open) && FIND (option) && FIND (disasm) && FIND (insn_group) &&
                 FIND (free) && FIND (close)
             ? &capstone
             : NULL;
}

static void
note_start (Decoder *self, guint64 address)
{
  if (address - self->begin < self->size)
    g_hash_table_add (self->starts, GSIZE_TO_POINTER (address - self->begin));
}

/* Where a direct call or jump leads, or 0. Capstone prints that as the last operand. */
static guint64
find_target (Decoder *self, const cs_insn *instruction)
{
  const char *last = strrchr (instruction->op_str, ' ');

  last = last != NULL ? last + 1 : instruction->op_str;
  last += last[0] == '#';
  if (!g_str_has_prefix (last, "0x") ||
      (!self->capstone->insn_group (self->handle, instruction, CS_GRP_JUMP) &&
       !self->capstone->insn_group (self->handle, instruction, CS_GRP_CALL)))
    return 0;
  return g_ascii_strtoull (last, NULL, 16);
}

static char *
describe (Decoder *self, const cs_insn *instruction)
{
  GString *text = g_string_new (NULL);
  guint64 target = find_target (self, instruction);

  g_string_printf (text, "%-7s %s", instruction->mnemonic, instruction->op_str);
  note_start (self, target);
  if (target != 0 && target - self->begin >= self->size)
    {
      g_autoptr (GPtrArray) frames = _weft_code_reader_dup_frames (self->reader, target);

      if (frames->len > 0)
        g_string_append_printf (text, " <%s>",
                                weft_frame_get_name (frames->pdata[frames->len - 1]));
    }
  return g_strchomp (g_string_free (text, FALSE));
}

/* Data among the code, such as GHC's info tables, may decode as an instruction that runs on into
 * the next real one. */
static gboolean
covers_start (Decoder *self, gsize offset, guint size)
{
  for (guint i = 1; i < size; i++)
    if (g_hash_table_contains (self->starts, GSIZE_TO_POINTER (offset + i)))
      return TRUE;
  return FALSE;
}

static WeftInstruction
decode (Decoder *self, const guint8 *code, gsize offset)
{
  WeftInstruction result = { self->begin + offset, self->machine->step };
  cs_insn *instruction = NULL;
  gsize count = self->capstone->disasm (self->handle, code + offset, self->size - offset,
                                        result.address, 1, &instruction);

  if (count == 1 && !covers_start (self, offset, instruction->size))
    {
      result.size = instruction->size;
      result.text = describe (self, instruction);
    }
  else
    {
      result.text = g_strdup_printf (".byte   0x%02x", code[offset]);
    }
  if (count > 0)
    self->capstone->free (instruction, count);
  result.frames = _weft_code_reader_dup_frames (self->reader, result.address);
  return result;
}

static void
decode_functions (Decoder *self, const GArray *addresses, const GArray *starts,
                  GArray *instructions, GCancellable *cancellable)
{
  guint64 end = 0;

  for (guint i = 0; i < addresses->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      guint64 address = g_array_index (addresses, guint64, i);
      g_autoptr (GBytes) function =
          address >= end ? _weft_code_reader_dup_function (self->reader, address, &self->begin)
                         : NULL;
      const guint8 *code;

      if (function == NULL || self->begin < end)
        continue;
      code = g_bytes_get_data (function, &self->size);
      end = self->begin + self->size;
      g_hash_table_remove_all (self->starts);
      for (guint j = 0; j < starts->len; j++)
        note_start (self, g_array_index (starts, guint64, j));
      for (gsize offset = 0; offset < self->size && instructions->len < MAX_INSTRUCTIONS;)
        {
          WeftInstruction instruction = decode (self, code, offset);

          g_array_append_val (instructions, instruction);
          offset += instruction.size;
        }
    }
}

static gboolean
refuse (const char *format, const char *subject, GError **error)
{
  g_set_error (error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED, format, subject);
  return FALSE;
}

static gboolean
disassemble (WeftJob *job, WeftFrame *frame, const GArray *addresses, const GArray *starts,
             GArray *instructions, WeftCodeOrigin *origin, GCancellable *cancellable,
             GError **error)
{
  static GOnce loaded = G_ONCE_INIT;
  const char *library = weft_frame_get_library (frame);
  g_autoptr (WeftCodeReader) reader =
      _weft_code_reader_new (job, library, weft_frame_get_build_id (frame), cancellable, error);
  g_autoptr (GHashTable) known_starts = g_hash_table_new (NULL, NULL);
  Decoder self = { .capstone = g_once (&loaded, load_capstone, NULL),
                   .reader = reader,
                   .starts = known_starts };
  guint machine;

  if (reader == NULL)
    return FALSE;
  origin->path = g_strdup (_weft_code_reader_get_path (reader));
  origin->advice_on_lines =
      _weft_code_reader_advise_on_lines (reader, g_array_index (addresses, guint64, 0));
  machine = _weft_code_reader_get_machine (reader);
  for (guint i = 0; i < G_N_ELEMENTS (machines); i++)
    if (machines[i].machine == machine)
      self.machine = &machines[i];
  if (machine == EM_NONE)
    return refuse (_ ("the code of %s was not found"), library, error);
  if (self.capstone == NULL)
    return refuse (_ ("instructions need Capstone, and %s is not installed"), CAPSTONE_SONAME,
                   error);
  if (self.machine == NULL ||
      self.capstone->open (self.machine->arch, self.machine->mode, &self.handle) != CS_ERR_OK)
    return refuse (_ ("%s is not for x86 or AArch64, so its instructions cannot be shown"), library,
                   error);

  self.capstone->option (self.handle, CS_OPT_DETAIL, CS_OPT_ON);
  if (self.machine->arch == CS_ARCH_X86)
    self.capstone->option (self.handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
  decode_functions (&self, addresses, starts, instructions, cancellable);
  self.capstone->close (&self.handle);
  return instructions->len > 0 || refuse (_ ("it is not known where %s begins and ends"),
                                          weft_frame_get_name (frame), error);
}

void
_weft_disassembler_init (WeftDisassemblerInterface *iface)
{
  iface->disassemble = disassemble;
  iface->download_source = _weft_download_source;
}
