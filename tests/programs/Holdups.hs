-- SPDX-License-Identifier: LGPL-2.1-or-later
-- SPDX-FileCopyrightText: 2026 The Weft authors
{-# LANGUAGE BangPatterns #-}

-- One thread keeps asking for collections, while another does what the argument names.
module Main (main, checksum) where

import Control.Concurrent
import Control.Exception (evaluate)
import Control.Monad (forever, replicateM_, void)
import Data.Bits (xor)
import Foreign.C
import Foreign.ForeignPtr (mallocForeignPtrBytes)
import GHC.Conc (labelThread)
import System.Environment (getArgs)

foreign import ccall unsafe "usleep" sleepUnsafely :: CUInt -> IO CInt
foreign import ccall safe "usleep" sleepSafely :: CUInt -> IO CInt

-- It does not allocate, so nothing can stop it.
checksum :: Int -> Int
checksum n = go 0 1
  where go !a !i | i > n = a
                 | otherwise = go (a * 31 `xor` i) (i + 1)
{-# NOINLINE checksum #-}

-- performGC might wait for the culprit's capability, and never get as far as a sync.
allocate :: IO ()
allocate = replicateM_ 8 (mallocForeignPtrBytes 1000000)

main :: IO ()
main = do
  [mode] <- getArgs
  done <- newEmptyMVar
  ready <- newEmptyMVar
  let start cap name action = forkOn cap (myThreadId >>= (`labelThread` name) >> action)
  -- threadDelay would wait for the timer's thread, which may be queued behind the culprit.
  _ <- start 0 "collector" (putMVar ready () >> forever (sleepSafely 2000 >> allocate))
  _ <- start 1 "culprit" $ do
    takeMVar ready
    case mode of
      "unsafe" -> void (sleepUnsafely 500000)
      "safe" -> void (sleepSafely 300000)
      _ -> void (evaluate (checksum (200000000 + length mode)))
    putMVar done ()
  myThreadId >>= (`labelThread` "main")
  takeMVar done
