-- SPDX-License-Identifier: LGPL-2.1-or-later
-- SPDX-FileCopyrightText: 2026 The Weft authors
{-# LANGUAGE BangPatterns #-}
-- Each mode has one fault that the report must name, or is the sound twin of one that has.
module Main (main, digits, checksum, bump) where

import Control.Concurrent
import Control.Exception (evaluate)
import Control.Monad
import Data.IORef
import qualified Data.IntMap.Strict as Map
import Data.List (foldl')
import Debug.Trace
import GHC.Conc
import System.Environment

{-# NOINLINE digits #-}
digits :: Int -> Int -> Int
digits count from = foldl' (+) 0 (map (length . show) [from .. from + count])

-- It does not allocate, so it cannot be stopped for a collection.
{-# NOINLINE checksum #-}
checksum :: Int -> Int -> Int
checksum 0 !acc = acc
checksum n !acc = checksum (n - 1) (acc * 31 + n `rem` 7)

data Stats = Stats Int Int

{-# NOINLINE bump #-}
bump :: Int -> Stats -> Stats
bump n (Stats hits bytes) = Stats (hits + 1) (bytes + n)

count :: (Stats -> IO Stats) -> IO ()
count force = do
  stats <- newIORef (Stats 0 0)
  forM_ [1 .. 400000] $ \i -> do
    size <- evaluate (digits 40 i)
    readIORef stats >>= evaluate . bump size >>= force >>= writeIORef stats
    when (i == 200000) (traceMarkerIO "half")
  readIORef stats >>= \(Stats hits _) -> print hits

sparked :: [a] -> [a]
sparked values = foldr par () values `pseq` values

together :: [(String, IO ())] -> IO ()
together threads = mapM_ takeMVar =<< forM (zip [0 ..] threads) (\(cap, (name, action)) -> do
  done <- newEmptyMVar
  _ <- forkOn cap (myThreadId >>= (`labelThread` name) >> action >> putMVar done ())
  pure done)

serve :: (Int -> IO ()) -> IO ()
serve extra = forM_ [1 .. 400] $ \i -> do
  traceEventIO "START request"
  _ <- evaluate (digits 10000 i)
  extra i
  traceEventIO "STOP request"

-- Keeps replacing the entries of a table, which the collector must copy.
churn :: IO ()
churn = print . Map.size $ foldl' (\table i -> Map.insert (i * 7919 `rem` 150000) i table)
  Map.empty [1 .. 700000]

main :: IO ()
main = getArgs >>= \[mode] -> case mode of
  "tiny-sparks" -> print (sum (sparked (map (digits 150) [1 .. 60000])))
  "lazy-sparks" -> print (sum (concat (sparked [map (digits 40000) [i, i + 1] | i <- [1 .. 100]])))
  "good-sparks" -> print (sum (sparked (map (digits 160000) [1 .. 100])))
  "leak" -> count pure
  "no-leak" -> count (\stats@(Stats !_ !_) -> pure stats)
  "churn" -> churn
  "black-hole" -> do
    shared <- newIORef (digits 10000000 (length mode))
    let use = readIORef shared >>= void . evaluate
    together [("owner", use), ("handler", threadDelay 40000 >> use)]
  "requests" -> serve (\_ -> pure ())
  "slow-requests" -> serve (\i -> when (i `rem` 100 == 0) (void (evaluate (checksum 40000000 i))))
  "waiting-requests" -> serve (\i -> when (i `rem` 100 == 0) (threadDelay 60000))
  "stalled-requests" -> together
    [ ("server", serve (\_ -> pure ()))
    , ("hog", forM_ [1 .. 4] (\i -> threadDelay 10000 >> evaluate (checksum 40000000 i))) ]
  "idle" -> evaluate (digits 3000000 1) >> threadDelay 500000
  _ -> print (digits 10000000 1)
