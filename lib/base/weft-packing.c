/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <zstd.h>

#include "weft-cursor-private.h"
#include "weft-packing-private.h"

/* GIO has a converter for gzip. This is the one for zstd. */
G_DECLARE_FINAL_TYPE (WeftZstdDecompressor, _weft_zstd_decompressor, WEFT, ZSTD_DECOMPRESSOR,
                      GObject)

struct _WeftZstdDecompressor
{
  GObject parent_instance;

  ZSTD_DCtx *context;
};

static GConverterResult
convert (GConverter *converter, const void *input, gsize input_size, void *output,
         gsize output_size, GConverterFlags flags, gsize *n_read, gsize *n_written, GError **error)
{
  ZSTD_inBuffer in = { input, input_size, 0 };
  ZSTD_outBuffer out = { output, output_size, 0 };
  size_t result = ZSTD_decompressStream (WEFT_ZSTD_DECOMPRESSOR (converter)->context, &out, &in);

  if (ZSTD_isError (result) || in.pos + out.pos == 0)
    {
      g_set_error_literal (error, G_IO_ERROR,
                           ZSTD_isError (result) ? G_IO_ERROR_INVALID_DATA
                                                 : G_IO_ERROR_PARTIAL_INPUT,
                           ZSTD_getErrorName (result));
      return G_CONVERTER_ERROR;
    }
  *n_read = in.pos;
  *n_written = out.pos;
  return result == 0 ? G_CONVERTER_FINISHED : G_CONVERTER_CONVERTED;
}

static void
reset (GConverter *converter)
{
  ZSTD_DCtx_reset (WEFT_ZSTD_DECOMPRESSOR (converter)->context, ZSTD_reset_session_only);
}

static void
converter_init (GConverterIface *iface)
{
  iface->convert = convert;
  iface->reset = reset;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (WeftZstdDecompressor, _weft_zstd_decompressor, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_CONVERTER, converter_init))

static void
finalize (GObject *object)
{
  ZSTD_freeDCtx (WEFT_ZSTD_DECOMPRESSOR (object)->context);

  G_OBJECT_CLASS (_weft_zstd_decompressor_parent_class)->finalize (object);
}

static void
_weft_zstd_decompressor_class_init (WeftZstdDecompressorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
}

static void
_weft_zstd_decompressor_init (WeftZstdDecompressor *self)
{
  self->context = ZSTD_createDCtx ();
}

/* Peeks at a recording's first bytes, unpacking the input if gzip or zstd has packed it. */
GBytes *
_weft_input_peek_unpacked (WeftInput *input, gsize size, GCancellable *cancellable, GError **error)
{
  g_autoptr (GBytes) head = weft_input_peek (input, 4, cancellable, error);
  g_autoptr (GConverter) decompressor = NULL;
  WeftCursor cursor;
  guint32 magic;

  if (head == NULL)
    return NULL;
  cursor = _weft_cursor_for_bytes (head, G_BYTE_ORDER != G_LITTLE_ENDIAN);
  magic = _weft_cursor_u32 (&cursor);
  if ((magic & 0xffffff) == 0x088b1f)
    decompressor = G_CONVERTER (g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP));
  else if (magic == ZSTD_MAGICNUMBER ||
           (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START)
    decompressor = g_object_new (_weft_zstd_decompressor_get_type (), NULL);
  if (decompressor != NULL)
    weft_input_unpack (input, decompressor);
  return weft_input_peek (input, size, cancellable, error);
}
