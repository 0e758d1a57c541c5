module Runs (encode, longest) where

import Data.List (group)

-- | Each run of an item, with its length.
encode :: Eq a => [a] -> [(a, Int)]
encode items = [(item, length run) | run@(item : _) <- group items]

-- | The first of the longest words.
longest :: [String] -> Maybe String
longest [] = Nothing
longest (first : rest) = Just (foldl longer first rest)
  where
    longer best word = if length word > length best then word else best
