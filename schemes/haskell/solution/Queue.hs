module Queue (Queue, empty, push, pop) where

-- | The front, and then the back in reverse.
data Queue a = Queue [a] [a]

empty :: Queue a
empty = Queue [] []

push :: a -> Queue a -> Queue a
push item (Queue front back) = Queue front (item : back)

pop :: Queue a -> Maybe (a, Queue a)
pop (Queue [] []) = Nothing
pop (Queue [] back) = pop (Queue (reverse back) [])
pop (Queue (item : front) back) = Just (item, Queue front back)
