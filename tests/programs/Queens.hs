-- The program behind queens.eventlog: two labelled threads count the solutions of the n-queens
-- problem, each in its own way. tests/fixtures/make has the command that recorded it.
import Control.Concurrent
import Control.Exception (evaluate)
import Control.Monad
import qualified Data.Set as Set
import Debug.Trace
import GHC.Conc (labelThread)
import System.Environment

isSafe :: Int -> [Int] -> Bool
isSafe queen placed = and [queen /= other && abs (queen - other) /= d | (d, other) <- zip [1 ..] placed]

placeInLists :: Int -> Int -> [[Int]]
placeInLists _ 0 = [[]]
placeInLists n row = [queen : placed | placed <- placeInLists n (row - 1), queen <- [1 .. n], isSafe queen placed]

attacked :: Set.Set (Int, Int) -> Int -> Int -> Bool
attacked taken row column = any (`Set.member` taken) (linesThrough row column)

linesThrough :: Int -> Int -> [(Int, Int)]
linesThrough row column = [(0, column), (1, row + column), (2, row - column)]

placeInSets :: Int -> Int -> Set.Set (Int, Int) -> Int
placeInSets _ 0 _ = 1
placeInSets n row taken =
  sum [placeInSets n (row - 1) (foldr Set.insert taken (linesThrough row column)) | column <- [1 .. n], not (attacked taken row column)]

main :: IO ()
main = do
  [n] <- map read <$> getArgs
  results <- forM [("lists", length (placeInLists n n)), ("sets", placeInSets n n Set.empty)] $
    \(name, count) -> do
      result <- newEmptyMVar
      thread <- forkIO $ do
        traceEventIO ("START " ++ name)
        solutions <- evaluate count
        traceEventIO ("STOP " ++ name)
        putMVar result solutions
      labelThread thread name
      pure result
  traceMarkerIO "searching"
  mapM_ (takeMVar >=> print) results
