-- SPDX-License-Identifier: LGPL-2.1-or-later
-- SPDX-FileCopyrightText: 2026 The Weft authors
{-# LANGUAGE BangPatterns #-}

-- Programs whose call stacks are known. Usage: stacks MODE ROUNDS
module Main (main, leaf, small, medium, large, descend, viaUnsafe, viaSafe, viaCallback,
             viaTransaction, viaLocal, viaInteger) where

import Control.Concurrent
import Control.Exception
import Control.Monad
import Data.List (foldl')
import Foreign
import Foreign.C
import GHC.Conc
import System.Environment
import System.Exit
import System.IO
import System.Mem
import System.Posix.Process

foreign import ccall unsafe "c_outer" unsafeOuter :: CLong -> IO CLong
foreign import ccall safe "c_outer" safeOuter :: CLong -> IO CLong
foreign import ccall safe "c_call_back" callBack :: FunPtr (CLong -> IO CLong) -> CLong -> IO CLong
foreign import ccall "wrapper" wrap :: (CLong -> IO CLong) -> IO (FunPtr (CLong -> IO CLong))
foreign import ccall unsafe "c_take_urgent" takeUrgent :: IO ()
foreign import ccall unsafe "c_count_urgent" countUrgent :: IO CInt
foreign import ccall unsafe "c_count_disturbances" countDisturbances :: IO CInt

leaf :: Int -> Int
leaf = go 0
  where
    go !sum' 0 = sum'
    go !sum' n = go (sum' * 31 + n `rem` 7) (n - 1)
{-# NOINLINE leaf #-}

-- Each does something with its callee's result, so that it stays on the stack.
small, medium, large, viaLocal, hidden, viaInteger :: Int -> Int
small seed = 1 + leaf (10000 + seed `rem` 2)
{-# NOINLINE small #-}
medium seed = 2 + leaf (30000 + seed `rem` 2)
{-# NOINLINE medium #-}
large seed = 3 + leaf (60000 + seed `rem` 2)
{-# NOINLINE large #-}
viaLocal seed = 4 + hidden seed
{-# NOINLINE viaLocal #-}
hidden seed = 5 + leaf (100000 + seed `rem` 2)
{-# NOINLINE hidden #-}
viaInteger seed = 6 + fromInteger (big * (big + 1) `rem` 1009)
  where big = shiftL (toInteger seed) 12000 - 1
{-# NOINLINE viaInteger #-}

descend :: Int -> Int -> Int
descend 0 seed = 1 + leaf (400000 + seed `rem` 2)
descend depth seed = 1 + descend (depth - 1) seed
{-# NOINLINE descend #-}

viaUnsafe, viaSafe, viaCallback, viaTransaction :: Int -> IO Int
viaUnsafe _ = unsafeOuter 100000 >>= evaluate . (+ 1) . fromIntegral
{-# NOINLINE viaUnsafe #-}
viaSafe _ = safeOuter 1000000 >>= evaluate . (+ 1) . fromIntegral
{-# NOINLINE viaSafe #-}
viaCallback seed = bracket (wrap (evaluate . fromIntegral . large . fromIntegral)) freeHaskellFunPtr $
  \function -> fromIntegral <$> callBack function (fromIntegral seed)
{-# NOINLINE viaCallback #-}
viaTransaction seed = do
  result <- try (atomically ((pure $! large seed) `orElse` pure 0))
  evaluate (either (\Overflow -> 0) (+ 1) result)
{-# NOINLINE viaTransaction #-}

inThreads :: [(String, IO ())] -> IO ()
inThreads actions = mapM start (zip [0 ..] actions) >>= mapM_ takeMVar
  where
    start (capability, (name, action)) = do
      done <- newEmptyMVar
      thread <- forkOn capability (action `finally` putMVar done ())
      labelThread thread name
      pure done

main :: IO ()
main = do
  [mode, count] <- getArgs
  let rounds step = forM_ [1 .. read count :: Int] (step >=> evaluate)
      stages seed = pure (foldl' (+) 0 [small seed, medium seed, large seed])
  putStrLn "ready" >> hFlush stdout
  case mode of
    "shares" -> inThreads [("first", rounds stages), ("second", rounds stages)]
    "deep" -> inThreads [("chunks", rounds (pure . descend 900)), ("abyss", rounds (pure . descend 3000))]
    "foreign" -> inThreads [("unsafe", rounds viaUnsafe), ("callback", rounds viaCallback),
                            ("integer", replicateM_ 10 (rounds (evaluate . viaInteger)))]
    -- The collector moves the caller's stack during the call.
    "moved" -> do
      let live = [1 .. 1000 * read count :: Int]
      _ <- evaluate (length live) >> replicateM_ 5 performMajorGC >> evaluate (sum live)
      _ <- forkOn 1 (forever (performMinorGC >> threadDelay 500))
      inThreads [("safe", rounds viaSafe)]
    "names" -> rounds (\seed -> (+ viaLocal seed) <$> viaTransaction seed)
    "fork" -> forkProcess (rounds (\seed -> pure (length (show [1 .. 100 * seed]))))
                >>= Control.Monad.void . getProcessStatus True False
    "urgent" -> do
      rounds (pure . small)
      takeUrgent >> rounds (pure . large) >> countUrgent >>= print
    "environment" -> getEnvironment >>= mapM_ (\(name, value) ->
      when (name `elem` ["LD_PRELOAD", "WEFT_MAILBOX"]) (putStrLn (name ++ "=" ++ value)))
    "calm" -> do
      counts <- forM [1 .. read count] (\seed -> evaluate (large seed) >> countDisturbances)
      print (sum counts)
      exitWith (ExitFailure 7)
    _ -> die "no such mode"
