/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-heap-band-private.h"

/**
 * WeftHeapBand:
 *
 * One sort of live data in a heap profile, such as a constructor or what a cost centre has made. A
 * census measures all bands of a program at one moment.
 *
 * Since: 1.1
 */
G_DEFINE_FINAL_TYPE (WeftHeapBand, weft_heap_band, G_TYPE_OBJECT)

enum
{
  PROP_NAME = 1,
  PROP_PEAK,
  PROP_GROWTH,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

static void
weft_heap_band_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  WeftHeapBand *self = WEFT_HEAP_BAND (object);

  switch (id)
    {
    case PROP_NAME:
      g_value_set_string (value, weft_heap_band_get_name (self));
      break;
    case PROP_PEAK:
      g_value_set_uint64 (value, weft_heap_band_get_peak (self));
      break;
    case PROP_GROWTH:
      g_value_set_double (value, weft_heap_band_get_growth (self));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
weft_heap_band_finalize (GObject *object)
{
  WeftHeapBand *self = WEFT_HEAP_BAND (object);

  g_clear_object (&self->counter);
  g_clear_pointer (&self->times, g_array_unref);
  g_array_unref (self->sizes);

  G_OBJECT_CLASS (weft_heap_band_parent_class)->finalize (object);
}

static void
weft_heap_band_class_init (WeftHeapBandClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = weft_heap_band_get_property;
  object_class->finalize = weft_heap_band_finalize;

  /**
   * WeftHeapBand:name:
   *
   * The band's name.
   *
   * Since: 1.1
   */
  properties[PROP_NAME] =
      g_param_spec_string ("name", NULL, NULL, NULL, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  /**
   * WeftHeapBand:peak:
   *
   * Its greatest size, in bytes.
   *
   * Since: 1.1
   */
  properties[PROP_PEAK] = g_param_spec_uint64 ("peak", NULL, NULL, 0, G_MAXUINT64, 0,
                                               G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  /**
   * WeftHeapBand:growth:
   *
   * Its fitted slope, in bytes a second.
   *
   * Since: 1.1
   */
  properties[PROP_GROWTH] = g_param_spec_double ("growth", NULL, NULL, -G_MAXDOUBLE, G_MAXDOUBLE, 0,
                                                 G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  g_object_class_install_properties (object_class, N_PROPS, properties);
}

static void
weft_heap_band_init (WeftHeapBand *self)
{
  self->sizes = g_array_new (FALSE, TRUE, sizeof (guint64));
}

/**
 * weft_heap_band_get_name:
 * @self: the band
 *
 * Gets the band's name.
 *
 * Returns: the name
 *
 * Since: 1.1
 */
const char *
weft_heap_band_get_name (WeftHeapBand *self)
{
  g_return_val_if_fail (WEFT_IS_HEAP_BAND (self), NULL);

  return self->counter != NULL ? self->counter->item.name : "";
}

/**
 * weft_heap_band_get_source:
 * @self: the band
 *
 * Says where the band's data are made, if an info table or a cost centre tells it.
 *
 * Returns: (nullable): a place such as `Main.hs:12:1-30`
 *
 * Since: 1.1
 */
const char *
weft_heap_band_get_source (WeftHeapBand *self)
{
  g_return_val_if_fail (WEFT_IS_HEAP_BAND (self), NULL);

  return self->counter != NULL ? self->counter->source : NULL;
}

/**
 * weft_heap_band_get_counter:
 * @self: the band
 *
 * Gets the counter that has the band's values, and so its process.
 *
 * Returns: (transfer none): the counter
 *
 * Since: 1.1
 */
WeftCounter *
weft_heap_band_get_counter (WeftHeapBand *self)
{
  g_return_val_if_fail (WEFT_IS_HEAP_BAND (self), NULL);

  return self->counter;
}

/**
 * weft_heap_band_get_peak:
 * @self: the band
 *
 * Finds the band's greatest size.
 *
 * Returns: the bytes
 *
 * Since: 1.1
 */
guint64
weft_heap_band_get_peak (WeftHeapBand *self)
{
  g_return_val_if_fail (WEFT_IS_HEAP_BAND (self), 0);

  return self->peak;
}

/**
 * weft_heap_band_get_growth:
 * @self: the band
 *
 * Fits a straight line through the band's size at every census, by least squares.
 *
 * Returns: its slope in bytes a second, or 0 with only one census
 *
 * Since: 1.1
 */
double
weft_heap_band_get_growth (WeftHeapBand *self)
{
  g_return_val_if_fail (WEFT_IS_HEAP_BAND (self), 0);

  return self->growth;
}

/**
 * weft_heap_band_get_n_censuses:
 * @self: the band
 *
 * Counts the censuses that a chart can show. They are the same for all bands of one process. Of
 * a very long profile they are an even selection, which includes the last.
 *
 * Returns: how many there are
 *
 * Since: 1.1
 */
guint
weft_heap_band_get_n_censuses (WeftHeapBand *self)
{
  g_return_val_if_fail (WEFT_IS_HEAP_BAND (self), 0);

  return self->times != NULL ? self->times->len : 0;
}

/**
 * weft_heap_band_get_census:
 * @self: the band
 * @index: which census, from the first
 * @time: (out) (optional): when it was taken
 *
 * Gets the band's size at one census.
 *
 * Returns: the bytes
 *
 * Since: 1.1
 */
guint64
weft_heap_band_get_census (WeftHeapBand *self, guint index, guint64 *time)
{
  g_return_val_if_fail (index < weft_heap_band_get_n_censuses (self), 0);

  if (time != NULL)
    *time = g_array_index (self->times, guint64, index);
  return index < self->sizes->len ? g_array_index (self->sizes, guint64, index) : 0;
}
