import Control.Monad (unless)
import Data.List (unfoldr)
import Queue
import System.Exit (die)

main :: IO ()
main = do
  let popped = unfoldr pop (foldl (flip push) empty "abc")
  unless (popped == "abc") $ die ("after pushing a, b and c, popping gave " ++ show popped)
