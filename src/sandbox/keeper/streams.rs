//! Reading a job's pipes and a server's socket without ever blocking on them.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags};
use rustix::io::Errno;
use rustix::pipe::PipeFlags;

/// A returned value is not printed output, so `output-limit` does not bound it; this does.
pub const MAX_RESULT: usize = 256 << 20;
/// How many bytes a job may write to descriptor 4.
pub const MAX_MESSAGE: usize = 8 << 20;

/// The most that one look reads from a pipe, so that a flood cannot keep us from the meter.
const GULP: usize = 1 << 20;

/// Waits until one of `fds` is ready or the time is up.
pub fn poll(fds: &mut [PollFd], timeout: Duration) -> bool {
    rustix::event::poll(fds, timeout.try_into().ok().as_ref()).is_ok_and(|ready| ready > 0)
}

/// Whether `fd` became ready in time.
pub fn wait_for(fd: BorrowedFd, flags: PollFlags, timeout: Duration) -> bool {
    poll(&mut [PollFd::new(&fd, flags)], timeout)
}

/// The pipes on a job's descriptors 1 and up.
#[derive(Default)]
pub struct Streams {
    readers: Vec<OwnedFd>,
    /// We keep these open, so that the job's closing them does not wake us.
    pub writers: Vec<OwnedFd>,
    received: [Vec<u8>; 4],
}

impl Streams {
    pub fn new(count: usize) -> io::Result<Self> {
        let mut streams = Self::default();
        for _ in 0..count {
            let (reader, writer) = rustix::pipe::pipe_with(PipeFlags::CLOEXEC)?;
            rustix::fs::fcntl_setfl(&reader, rustix::fs::OFlags::NONBLOCK)?;
            streams.readers.push(reader);
            streams.writers.push(writer);
        }
        Ok(streams)
    }

    pub fn polled(&self) -> impl Iterator<Item = PollFd<'_>> {
        self.readers.iter().map(|reader| PollFd::new(reader, PollFlags::IN))
    }

    /// Reads what is waiting.
    pub fn drain(&mut self) {
        for (reader, received) in self.readers.iter().zip(&mut self.received) {
            let enough = received.len() + GULP;
            while received.len() < enough {
                received.reserve(4096);
                let room = received.capacity() - received.len();
                if !rustix::io::read(reader, spare_capacity(received)).is_ok_and(|read| read == room) {
                    break;
                }
            }
        }
    }

    /// Whether the job has printed more than `limit`, or flooded a channel.
    pub fn overflow(&self, limit: u64) -> bool {
        let [stdout, stderr, result, message] = self.received.each_ref().map(Vec::len);
        (stdout + stderr) as u64 > limit || result > MAX_RESULT || message > MAX_MESSAGE
    }

    /// All that was received since the last time.
    pub fn take(&mut self) -> [serde_bytes::ByteBuf; 4] {
        // Nothing reads a result that overflowed, and passing it on would copy it twice.
        if self.received[2].len() > MAX_RESULT {
            self.received[2] = Vec::new();
        }
        std::mem::take(&mut self.received).map(Into::into)
    }
}

/// Our end of a server's socket.
pub struct Control {
    pub socket: UnixStream,
    partial: Vec<u8>,
    /// Whether the server has hung up, or sent what no server would.
    pub closed: bool,
}

impl Control {
    /// Our end, and the server's.
    pub fn pair() -> io::Result<(Self, OwnedFd)> {
        let (socket, theirs) = UnixStream::pair()?;
        socket.set_nonblocking(true)?;
        Ok((Self { socket, partial: Vec::new(), closed: false }, theirs.into()))
    }

    /// The next line, if a whole one has come.
    pub fn line(&mut self) -> Option<String> {
        const LONGEST: usize = 128;
        if !self.closed && !self.partial.contains(&b'\n') {
            self.partial.reserve(LONGEST);
            let read = rustix::io::read(&self.socket, spare_capacity(&mut self.partial));
            self.closed = !matches!(read, Ok(1..) | Err(Errno::AGAIN)) || self.partial.len() > LONGEST;
        }
        let end = memchr::memchr(b'\n', &self.partial)?;
        Some(String::from_utf8_lossy(self.partial.drain(..=end).as_slice()).trim().into())
    }

    /// The next line, if it comes within `timeout`.
    pub fn await_line(&mut self, timeout: Duration) -> Option<String> {
        loop {
            let line = self.line();
            if line.is_some() || self.closed || !wait_for(self.socket.as_fd(), PollFlags::IN, timeout) {
                return line;
            }
        }
    }
}
