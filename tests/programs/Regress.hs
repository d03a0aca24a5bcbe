-- SPDX-License-Identifier: LGPL-2.1-or-later
-- SPDX-FileCopyrightText: 2026 The Weft authors
--
-- A program with planted regressions. With -DSLOWER=N, checksum takes N times as long, and there is
-- more code first, which moves and renumbers the rest. -DKEPT=N then also has each request leave N
-- numbers in a cache.
{-# LANGUAGE BangPatterns, CPP #-}
module Main (main) where

import Control.Concurrent
import Control.Exception (evaluate)
import Control.Monad (forM_)
import Data.Bits (shiftR, xor)
import Data.IORef
import Data.List (sort)
import Debug.Trace (traceEventIO)
import GHC.Conc (labelThread)
import System.Environment (getArgs)

remember :: IORef [[Int]] -> Int -> IO ()
#ifndef KEPT
#define KEPT 1
#endif
#ifdef SLOWER
remember cache n = do
  let entry = sort [n + 1 .. n + KEPT]
  _ <- evaluate (sum entry)
  modifyIORef' cache (entry :)
#else
#define SLOWER 1
remember _ _ = pure ()
#endif

tokenize, checksum, layOut :: Int -> Int -> Int
tokenize 0 !state = state
tokenize n !state = tokenize (n - 1) ((state `xor` shiftR state 29) * 6364136223846793005 + 1)
checksum 0 !state = state
checksum n !state = checksum (n - 1) ((state `xor` shiftR state 29) * 6364136223846793005 + 3)
layOut 0 !state = state
layOut n !state = layOut (n - 1) ((state `xor` shiftR state 29) * 6364136223846793005 + 5)
{-# NOINLINE tokenize #-}
{-# NOINLINE checksum #-}
{-# NOINLINE layOut #-}

spawn :: String -> IO () -> IO (MVar ())
spawn label work = do
  done <- newEmptyMVar
  _ <- forkIO (myThreadId >>= (`labelThread` label) >> work >> putMVar done ())
  pure done

main :: IO ()
main = do
  requests <- last . (500 :) . map read <$> getArgs
  cache <- newIORef []
  parser <- spawn "parser" $ forM_ [1 .. requests] $ \n -> do
    traceEventIO "START request"
    _ <- evaluate (checksum (200000 * SLOWER) (tokenize 300000 n))
    remember cache n
    traceEventIO "STOP request"
  takeMVar parser
  renderer <- spawn "renderer" $ forM_ [1 .. requests] $ \n ->
    evaluate (sum (sort [layOut 500 i | i <- [n .. n + 800]]))
  takeMVar renderer
  _ <- readIORef cache >>= evaluate . length
  pure ()
