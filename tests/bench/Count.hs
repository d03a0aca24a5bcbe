-- Counts a log's events with the ghc-events library.
import GHC.RTS.Events
import System.Environment

main :: IO ()
main = do
  [path] <- getArgs
  readEventLogFromFile path >>= either fail (print . length . events . dat)
