-- SPDX-License-Identifier: LGPL-2.1-or-later
-- SPDX-FileCopyrightText: 2026 The Weft authors
{-# LANGUAGE BangPatterns #-}
-- Each thread spends its time in a function named after it, so a sample's symbol tells its thread.
-- Usage: Calls foreign|bound|callback|holdup|waits ROUNDS
module Main (main, alphaLoop, betaLoop, hogLoop) where

import Control.Concurrent
import Control.Exception (evaluate)
import Control.Monad
import Debug.Trace (traceEventIO)
import Foreign.C.Types
import Foreign.Ptr
import GHC.Clock (getMonotonicTimeNSec)
import GHC.Conc
import System.Environment
import System.Mem (performMinorGC)

foreign import ccall safe "deltaWork" deltaWork :: CInt -> IO ()
foreign import ccall safe "epsilonWork" epsilonWork :: CInt -> IO ()
foreign import ccall safe "zetaWork" zetaWork :: CInt -> IO ()
foreign import ccall safe "callBack" callBack :: FunPtr (IO ()) -> IO ()
foreign import ccall safe "usleep" usleep :: CInt -> IO ()
foreign import ccall "wrapper" wrap :: IO () -> IO (FunPtr (IO ()))

{-# NOINLINE alphaLoop #-}
{-# NOINLINE betaLoop #-}
{-# NOINLINE hogLoop #-}
alphaLoop, betaLoop, hogLoop :: Int -> Int -> Int
alphaLoop 0 !acc = acc
alphaLoop n !acc = alphaLoop (n - 1) (acc * 31 + n `rem` 7)
betaLoop 0 !acc = acc
betaLoop n !acc = betaLoop (n - 1) (acc * 17 + n `rem` 11)
hogLoop 0 !acc = acc
hogLoop n !acc = hogLoop (n - 1) (acc * 13 + n `rem` 5)

named :: String -> IO () -> IO ()
named name action = myThreadId >>= (`labelThread` name) >> action

together :: [(IO () -> IO ThreadId, String, IO ())] -> IO ()
together threads = mapM_ takeMVar =<< forM threads (\(fork, name, action) -> do
  done <- newEmptyMVar
  _ <- fork (named name action >> putMVar done ())
  pure done)

main :: IO ()
main = do
  [mode, count] <- getArgs
  -- The quickest of these gives the log's place on the monotonic clock.
  replicateM_ 20 (getMonotonicTimeNSec >>= traceEventIO . ("clock " ++) . show)
  let rounds work = forM_ [1 .. read count] $ \i -> do
        () <- work i
        when (i `rem` 16 == 0) performMinorGC
        yield
      spin loop n = void . evaluate . loop n
      busy fork = together
        [ (fork, "alpha", rounds (spin alphaLoop 60000))
        , (forkIO, "beta", rounds (spin betaLoop 60000))
        , (fork, "delta", rounds (\_ -> deltaWork 300000))
        , (forkIO, "epsilon", rounds (\_ -> epsilonWork 200000))
        , (forkIO, "zeta", rounds (\_ -> zetaWork 500000)) ]
  case mode of
    "foreign" -> busy forkIO
    "bound" -> busy forkOS
    "callback" -> do
      inner <- wrap (named "alpha" (myThreadId >>= spin alphaLoop 60000 . length . show))
      together [ (forkIO, "delta", rounds (\_ -> callBack inner >> deltaWork 300000))
               , (forkIO, "beta", rounds (spin betaLoop 60000)) ]
    -- threadDelay would wait for the timer's thread, which may be queued behind the hog.
    "holdup" -> together
      [ (forkOn 1, "tidy", rounds (\_ -> usleep 10000 >> performMinorGC))
      , (forkOn 0, "hog", rounds (spin hogLoop 20000000)) ]
    _ -> do
      flag <- newTVarIO False
      box <- newEmptyMVar
      together
        [ (forkIO, "sleeper", usleep 200000 >> atomically (writeTVar flag True) >> putMVar box ())
        , (forkIO, "retrier", atomically (readTVar flag >>= (`unless` retry)))
        , (forkIO, "taker", takeMVar box) ]
