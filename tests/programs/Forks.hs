-- SPDX-License-Identifier: LGPL-2.1-or-later
-- SPDX-FileCopyrightText: 2026 The Weft authors
-- The parent and its child each spend their time in a function named after them.
module Main (main, parentLoop, childLoop) where

import Control.Exception (evaluate)
import Control.Monad (void)
import GHC.Conc (labelThread, myThreadId)
import System.Posix.Process (forkProcess, getProcessStatus)

{-# NOINLINE parentLoop #-}
{-# NOINLINE childLoop #-}
parentLoop, childLoop :: Int -> Integer
parentLoop n = if n < 2 then 1 else parentLoop (n - 1) + parentLoop (n - 2)
childLoop n = if n < 2 then 2 else childLoop (n - 2) + childLoop (n - 1)

work :: String -> (Int -> Integer) -> IO ()
work name loop = myThreadId >>= (`labelThread` name) >> void (evaluate (loop 31))

main :: IO ()
main = do
  child <- forkProcess (work "child" childLoop)
  work "parent" parentLoop
  void (getProcessStatus True False child)
