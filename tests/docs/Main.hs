-- SPDX-License-Identifier: LGPL-2.1-or-later
-- SPDX-FileCopyrightText: 2026 The Weft authors

-- The pages' program: it takes no arguments, and runs for long enough to be sampled.
import qualified Data.Set as Set

main :: IO ()
main = print (Set.size (Set.fromList [n * 7919 `rem` 1000003 | n <- [1 .. 200000 :: Int]]))
