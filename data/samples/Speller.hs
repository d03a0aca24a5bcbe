-- SPDX-License-Identifier: LGPL-2.1-or-later
-- SPDX-FileCopyrightText: 2026 The Weft authors

-- The program behind speller.tar.gz. Three threads share a made-up text: one indexes it, one
-- checks its spelling, and one finds anagrams.
module Main where

import Control.Concurrent
import Control.Exception (evaluate)
import qualified Data.ByteString.Char8 as B
import Data.Char (isAlpha, toLower)
import GHC.Conc (labelThread)

data Index = Empty | Node !Index !B.ByteString !Int !Index

insertWord :: B.ByteString -> Index -> Index
insertWord word Empty = Node Empty word 1 Empty
insertWord word (Node before here count after) = case compare word here of
  LT -> Node (insertWord word before) here count after
  EQ -> Node before here (count + 1) after
  GT -> Node before here count (insertWord word after)
{-# NOINLINE insertWord #-}

listWords :: Index -> [B.ByteString]
listWords Empty = []
listWords (Node before here _ after) = listWords before ++ here : listWords after

page :: Int -> B.ByteString
page number = B.unwords [word (613 * (number * 7919 + place * place)) | place <- [1 .. 400]]
  where
    word seed = B.concat [syllable (seed `div` 11 ^ n) | n <- [0 .. 2 :: Int]]
    syllable n = B.take 3 (B.drop (3 * (n `mod` 11)) (B.pack "Warpenlooverthrumtwillspinshedtab"))
{-# NOINLINE page #-}

normalize :: B.ByteString -> B.ByteString
normalize = B.map toLower . B.dropWhile (not . isAlpha)
{-# NOINLINE normalize #-}

countWord :: Index -> B.ByteString -> Index
countWord index word = (insertWord $! normalize word) index
{-# NOINLINE countWord #-}

indexText :: Index -> [B.ByteString] -> Index
indexText index [] = index
indexText index (word : rest) = (indexText $! countWord index word) rest
{-# NOINLINE indexText #-}

editDistance :: B.ByteString -> B.ByteString -> Int
editDistance from to = last (B.foldl' (nextRow to) [0 .. B.length to] from)
{-# NOINLINE editDistance #-}

nextRow :: B.ByteString -> [Int] -> Char -> [Int]
nextRow to row letter = sum next `seq` next
  where
    next = scanl cell (head row + 1) (zip3 (B.unpack to) row (tail row))
    cell left (other, diagonal, above) =
      min (1 + min left above) (diagonal + fromEnum (letter /= other))
{-# NOINLINE nextRow #-}

closest :: B.ByteString -> [B.ByteString] -> Int -> Int
closest _ [] best = best
closest word (known : rest) best = closest word rest $! min best (editDistance word known)
{-# NOINLINE closest #-}

checkSpelling :: [B.ByteString] -> [B.ByteString] -> Int -> Int
checkSpelling _ [] errors = errors
checkSpelling known (word : rest) errors = checkSpelling known rest $! errors + closest word known 99
{-# NOINLINE checkSpelling #-}

signature :: B.ByteString -> B.ByteString
signature = B.pack . B.foldr insertLetter [] . normalize
{-# NOINLINE signature #-}

insertLetter :: Char -> String -> String
insertLetter letter (first : rest) | first < letter = (first :) $! insertLetter letter rest
insertLetter letter sorted = letter : sorted
{-# NOINLINE insertLetter #-}

findAnagrams :: Index -> [B.ByteString] -> Index
findAnagrams index [] = index
findAnagrams index (word : rest) = (findAnagrams $! (countWord index $! signature word)) rest
{-# NOINLINE findAnagrams #-}

inThread :: String -> a -> IO (MVar a)
inThread name job = do
  result <- newEmptyMVar
  thread <- forkIO (evaluate job >>= putMVar result)
  labelThread thread name
  pure result
{-# NOINLINE inThread #-}

main :: IO ()
main = do
  let text = concatMap (B.words . page) [1 .. 50]
      known = listWords (indexText Empty (take 800 text))
  _ <- evaluate (sum (map B.length text) + length known)
  index <- inThread "index" (indexText Empty (concat (replicate 20 text)))
  errors <- inThread "spelling" (checkSpelling known (map B.reverse (take 70 known)) 0)
  anagrams <- inThread "anagrams" (findAnagrams Empty (concat (replicate 12 text)))
  takeMVar index >>= print . length . listWords
  takeMVar errors >>= print
  takeMVar anagrams >>= print . length . listWords
