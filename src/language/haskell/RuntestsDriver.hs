{-# LANGUAGE FlexibleInstances, ScopedTypeVariables, Trustworthy, UndecidableInstances #-}

-- | Calls a student's function, and runs a staff main.
module RuntestsDriver
  ( Main, Stub, serve, stub, staff, own, ownCode, ownWith
  , Bool, Char, Double, Int, Integer, Map, Maybe, String
  ) where

import Control.Exception
import Control.Monad (replicateM, void, when)
import qualified Data.ByteString.Builder as Out
import qualified Data.ByteString.Char8 as Bytes
import qualified Data.ByteString.Lazy as Lazy
import Data.Char (chr, digitToInt, ord)
import Data.IORef
import Data.Int
import Data.Map (Map)
import qualified Data.Map as Map
import Data.Word
import GHC.Float (castDoubleToWord64, castWord64ToDouble, double2Float, float2Double)
import qualified GHC.Foreign
import GHC.IO.Handle.FD (fdToHandle)
import System.Exit
import System.IO
import System.IO.Unsafe (unsafePerformIO)

type Main = IO ()

-- | What is left of the request.
type Input = IORef Bytes.ByteString

-- | A declared type cannot hold the case's value.
data Mismatch = Mismatch deriving (Show)

instance Exception Mismatch

header :: Input -> IO (Char, Bytes.ByteString)
header input = do
  (found, rest) <- Bytes.break (== ';') <$> readIORef input
  writeIORef input $! Bytes.drop 1 rest
  return (Bytes.head found, Bytes.tail found)

-- | The number in a header that has one of these tags.
number :: String -> Input -> IO Integer
number tags input = do
  (tag, digits) <- header input
  case Bytes.readInteger digits of
    Just (found, _) | tag `elem` tags -> return found
    _ -> throwIO Mismatch

next :: Input -> IO Char
next input = Bytes.head <$> readIORef input

-- | Reads a count, and then that many items.
counted :: String -> IO a -> Input -> IO [a]
counted tags item input = number tags input >>= \count -> replicateM (fromInteger count) item

put :: Char -> Out.Builder -> Out.Builder
put tag body = Out.char7 tag <> body <> Out.char7 ';'

putAll :: Char -> [Out.Builder] -> Out.Builder
putAll tag items = put tag (Out.intDec (length items)) <> mconcat items

class Wire a where
  get :: Input -> IO a
  give :: a -> Out.Builder
  getList :: Input -> IO [a]
  getList input = counted "lu" (get input) input
  giveList :: [a] -> Out.Builder
  giveList = putAll 'l' . map give

getIntegral :: Integral a => Input -> IO a
getIntegral input = do
  wide <- number "i" input
  let narrow = fromInteger wide
  if toInteger narrow == wide then return narrow else throwIO Mismatch

giveIntegral :: Integral a => a -> Out.Builder
giveIntegral = put 'i' . Out.integerDec . toInteger

instance Wire Integer where { get = getIntegral; give = giveIntegral }
instance Wire Int where { get = getIntegral; give = giveIntegral }
instance Wire Int32 where { get = getIntegral; give = giveIntegral }
instance Wire Int64 where { get = getIntegral; give = giveIntegral }
instance Wire Word where { get = getIntegral; give = giveIntegral }
instance Wire Word8 where { get = getIntegral; give = giveIntegral }
instance Wire Word32 where { get = getIntegral; give = giveIntegral }
instance Wire Word64 where { get = getIntegral; give = giveIntegral }

instance Wire Double where
  get input = next input >>= \tag -> if tag == 'd' then bits <$> header input else fromInteger <$> get input
    where bits = castWord64ToDouble . Bytes.foldl' (\high c -> 16 * high + fromIntegral (digitToInt c)) 0 . snd
  give = put 'd' . Out.word64HexFixed . castDoubleToWord64

instance Wire Float where
  get input = double2Float <$> get input
  -- By its shortest decimal, so that 0.1 stays 0.1.
  give x = give (if isNaN x || isInfinite x then float2Double x else read (show x))

instance Wire Bool where
  get input = header input >>= \(tag, _) -> if tag `elem` "tf" then return (tag == 't') else throwIO Mismatch
  give truth = put (if truth then 't' else 'f') mempty

instance Wire Char where
  get input = chr . fromInteger <$> number "c" input
  give = put 'c' . Out.intDec . ord
  getList input = next input >>= \tag -> if tag == 's' then text else counted "lu" (get input) input
    where
      text = do
        (bytes, rest) <- Bytes.splitAt . fromInteger <$> number "s" input <*> readIORef input
        writeIORef input rest
        Bytes.useAsCStringLen bytes (GHC.Foreign.peekCStringLen utf8)
  giveList text = put 's' (Out.int64Dec (Lazy.length bytes)) <> Out.lazyByteString bytes
    where bytes = Out.toLazyByteString (Out.stringUtf8 text)

instance Wire () where
  get = void . header
  give () = put 'n' mempty

instance Wire a => Wire [a] where { get = getList; give = giveList }

instance Wire a => Wire (Maybe a) where
  get input = next input >>= \tag -> if tag == 'n' then Nothing <$ header input else Just <$> get input
  give = maybe (give ()) give

instance (Ord k, Wire k, Wire v) => Wire (Map k v) where
  get input = Map.fromList <$> counted "m" ((,) <$> get input <*> get input) input
  give entries = putAll 'm' [give key <> give value | (key, value) <- Map.toList entries]

-- | Reads a tuple's header.
fields :: Integer -> a -> Input -> IO a
fields count make input = number "lu" input >>= \found -> if found == count then return make else throwIO Mismatch

instance (Wire a, Wire b) => Wire (a, b) where
  get i = fields 2 (,) i <*> get i <*> get i
  give (a, b) = putAll 'u' [give a, give b]

instance (Wire a, Wire b, Wire c) => Wire (a, b, c) where
  get i = fields 3 (,,) i <*> get i <*> get i <*> get i
  give (a, b, c) = putAll 'u' [give a, give b, give c]

instance (Wire a, Wire b, Wire c, Wire d) => Wire (a, b, c, d) where
  get i = fields 4 (,,,) i <*> get i <*> get i <*> get i <*> get i
  give (a, b, c, d) = putAll 'u' [give a, give b, give c, give d]

instance (Wire a, Wire b, Wire c, Wire d, Wire e) => Wire (a, b, c, d, e) where
  get i = fields 5 (,,,,) i <*> get i <*> get i <*> get i <*> get i <*> get i
  give (a, b, c, d, e) = putAll 'u' [give a, give b, give c, give d, give e]

instance (Wire a, Wire b, Wire c, Wire d, Wire e, Wire f) => Wire (a, b, c, d, e, f) where
  get i = fields 6 (,,,,,) i <*> get i <*> get i <*> get i <*> get i <*> get i <*> get i
  give (a, b, c, d, e, f) = putAll 'u' [give a, give b, give c, give d, give e, give f]

-- | A curried function, given how many arguments are left.
class Callable f where
  apply :: f -> Integer -> Input -> IO Out.Builder

instance (Wire a, Callable r) => Callable (a -> r) where
  apply _ 0 _ = throwIO Mismatch
  apply function left input = get input >>= \argument -> apply (function argument) (left - 1) input

instance Callable r => Callable (IO r) where
  apply effect left input = effect >>= \result -> apply result left input

instance (Show e, Callable r) => Callable (Either e r) where
  apply (Left problem) 0 _ = errorWithoutStackTrace ("Left " ++ show problem)
  apply (Left _) _ _ = throwIO Mismatch
  apply (Right result) left input = apply result left input

instance {-# OVERLAPPABLE #-} Wire r => Callable r where
  apply result left _ = if left == 0 then return (give result) else throwIO Mismatch

newtype Stub = Stub (Integer -> Input -> IO Out.Builder)

stub :: Callable f => f -> Stub
stub = Stub . apply

receive :: IO Bytes.ByteString
receive = fdToHandle 5 >>= Bytes.hGetContents

send :: Bytes.ByteString -> IO ()
send bytes = fdToHandle 3 >>= \channel -> Bytes.hPut channel bytes >> hFlush channel

-- | Answers the request with the stub that it names.
serve :: [Stub] -> Main
serve stubs = do
  input <- receive >>= newIORef
  Stub call <- (stubs !!) <$> get input
  (_name :: String) <- get input
  (_inPlace :: Int) <- get input
  count <- number "l" input
  send =<< (call count input >>= reply "value") `catch` failure
  where
    reply tag body = evaluate (Lazy.toStrict (Out.toLazyByteString (give (tag :: String) <> body)))
    failure problem
      | Just Mismatch <- fromException problem = reply "missing" (give "")
      | Just (_ :: ExitCode) <- fromException problem = throwIO problem
      | Just NonTermination <- fromException problem = throwIO problem
      | Just (_ :: SomeAsyncException) <- fromException problem = throwIO problem
      | otherwise = reply "raised" (give (displayException problem)) `catch` failure

-- | Whether the exit now under way is the staff's own.
exiting :: IORef Bool
exiting = unsafePerformIO (newIORef False)
{-# NOINLINE exiting #-}

-- | Marks an exit in the staff's file as theirs.
own :: IO a -> IO a
own exit = exit `catch` \code -> writeIORef exiting (code == ExitSuccess) >> throwIO code

-- | Working out the code may run the student's, whose exit must not pass for the staff's.
ownCode :: (ExitCode -> IO a) -> ExitCode -> IO a
ownCode exit code = evaluate (code == ExitSuccess) >>= \ok -> if ok then own (exit code) else exit code

-- | For a test framework, which catches what its tests throw.
ownWith :: (tests -> IO a) -> tests -> IO a
ownWith run = own . run

-- | Runs a staff main, and hands back the request's token if it succeeds.
staff :: IO a -> Main
staff main = do
  token <- receive
  (main >> writeIORef exiting True) `finally` (readIORef exiting >>= \done -> when done (send token))
