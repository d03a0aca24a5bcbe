/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

/* How a perf recording holds Haskell stacks. They are ordinary call chains, which any reader shows.
 */

/* An event whose chains have true Haskell frames has this in its attr's sig_data, a field that
 * means nothing to others unless sigtrap is set. The bytes spell "Haskell". */
#define WEFT_HASKELL_CHAIN_SIGNATURE G_GUINT64_CONSTANT (0x6c6c656b736148)

/* Readers look a return address up one byte earlier, to find the call. A Haskell one follows its
 * info table and no call, so this is added to it. */
#define WEFT_HASKELL_CHAIN_RETURN_OFFSET 1

/* A chain that does not reach its root ends in one of these. */
#define WEFT_HASKELL_CHAIN_TOO_DEEP 1
#define WEFT_HASKELL_CHAIN_CUT 2
