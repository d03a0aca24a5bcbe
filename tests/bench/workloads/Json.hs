-- SPDX-License-Identifier: LGPL-2.1-or-later
-- SPDX-FileCopyrightText: 2026 The Weft authors
{-# LANGUAGE OverloadedStrings #-}

-- Decodes and encodes JSON. Looking keys up spends its time in the C library's memcmp.
module Main (main, document, decodeAll, countKnown) where

import Control.Exception (evaluate)
import Control.Monad (forM)
import Data.Aeson
import qualified Data.Aeson.Key as Key
import qualified Data.Aeson.KeyMap as KeyMap
import qualified Data.ByteString.Lazy as L
import System.Environment (getArgs)

keys :: [Key]
keys = [Key.fromString ("a.rather.long.prefix.that.all.keys.share." ++ show i) | i <- [1 .. 200 :: Int]]

document :: Int -> L.ByteString
document seed = encode [object [key .= (seed + row) | key <- keys] | row <- [1 .. 5]]
{-# NOINLINE document #-}

decodeAll :: L.ByteString -> [Object]
decodeAll = either error id . eitherDecode'
{-# NOINLINE decodeAll #-}

countKnown :: [Object] -> Int
countKnown rows = length [() | row <- rows, key <- keys, key `elem` KeyMap.keys row]
{-# NOINLINE countKnown #-}

main :: IO ()
main = do
  [rounds] <- map read <$> getArgs
  counts <- forM [1 .. rounds] (evaluate . countKnown . decodeAll . document)
  print (sum counts)
