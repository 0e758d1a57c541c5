import Runs (encode)

main :: IO ()
main = interact (unlines . map (concatMap written . encode) . lines)
  where
    written (letter, count) = letter : show count
