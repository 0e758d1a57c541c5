//! The messages between a worker and a keeper.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::net::{self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags};
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::job::{Area, Ending, Limits, Owner};

/// The means by which a cell is confined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Method {
    /// User, mount, pid, network, IPC and UTS namespaces, with a seccomp filter.
    Namespaces,
    /// Landlock of this version, with a stricter seccomp filter.
    Landlock(u8),
    /// None.
    Unconfined,
}

/// What a cell can read of the machine. Paths travel as `OsString`, which need not be UTF-8.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct View {
    /// Files and directories, by their real paths.
    pub paths: Vec<OsString>,
    /// Symbolic links on the way to them, with their targets.
    pub links: Vec<(OsString, OsString)>,
    /// Whether file modes would keep an unprivileged user from some of them.
    pub private: bool,
}

/// The first message to a keeper, which answers with a `Result<(), String>`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    pub method: Method,
    pub view: View,
    pub owner: Owner,
    /// Whether the cell holds servers, which its jobs must not be able to trace.
    pub warm: bool,
    /// This program, for `run-student` to link to.
    pub program: OsString,
    /// Where the areas go when there is no mount namespace to hold them.
    pub temp_dir: OsString,
}

/// A change to the areas. A path starts with its area's name.
#[derive(Debug, Serialize, Deserialize)]
pub enum Change<'a> {
    Remove(OsString),
    Dir(OsString),
    File {
        path: OsString,
        #[serde(with = "serde_bytes")]
        bytes: &'a [u8],
        executable: bool,
        /// Later ranks get later timestamps.
        rank: u32,
    },
}

/// How a keeper starts a job.
#[derive(Debug, Serialize, Deserialize)]
pub enum Launch {
    Exec { command: Vec<String>, env: Vec<(String, String)>, channels: bool },
    Fork,
    Ask,
}

/// One job. It comes with two descriptors: its stdin, then its request if it has one.
#[derive(Debug, Serialize, Deserialize)]
pub struct Order<'a> {
    /// How many servers it comes from. Any above those are ended first.
    pub depth: usize,
    /// Whether to empty the areas before making the changes.
    pub wipe: bool,
    #[serde(borrow)]
    pub changes: Vec<Change<'a>>,
    pub launch: Launch,
    /// Whether it is to become a server.
    pub stays: bool,
    pub limits: Limits,
    pub collect: Vec<(Area, OsString)>,
}

/// A file, or a directory, that a job left.
#[derive(Debug, Serialize, Deserialize)]
pub struct Collected {
    /// Its path within its area.
    pub path: OsString,
    /// None for a directory.
    pub bytes: Option<ByteBuf>,
    pub executable: bool,
}

/// What became of an order.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Report {
    /// None if a server that it came from died or stopped answering.
    pub ending: Option<Ending>,
    /// Descriptors 1 to 4.
    pub streams: [ByteBuf; 4],
    pub cpu: Duration,
    pub collected: Vec<Collected>,
    pub left_traces: bool,
    /// Entries that the job changed or removed, which must be laid again.
    pub lost: Vec<OsString>,
    /// How many servers are running.
    pub depth: usize,
    /// Whether the job left something that only a new cell is free of.
    pub spoiled: bool,
}

const MAX_FDS: usize = 7;

/// Sends what the socket takes of `bytes`, with `fds` attached.
pub fn send_some(socket: &UnixStream, bytes: &[u8], fds: &[BorrowedFd]) -> io::Result<usize> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_FDS))];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    if !fds.is_empty() {
        attached.push(SendAncillaryMessage::ScmRights(fds));
    }
    let send = || net::sendmsg(socket, &[IoSlice::new(bytes)], &mut attached, SendFlags::NOSIGNAL);
    Ok(rustix::io::retry_on_intr(send)?)
}

/// Sends one message, after its length.
pub fn send(socket: &UnixStream, message: &impl Serialize, fds: &[BorrowedFd]) -> io::Result<()> {
    let mut frame = postcard::to_extend(message, vec![0; 8]).map_err(io::Error::other)?;
    let length = frame.len() as u64 - 8;
    frame[..8].copy_from_slice(&length.to_le_bytes());
    let mut sent = send_some(socket, &frame, fds)?;
    while sent < frame.len() {
        sent += send_some(socket, &frame[sent..], &[])?;
    }
    Ok(())
}

/// One message as received.
pub struct Frame {
    body: Vec<u8>,
    pub fds: Vec<OwnedFd>,
}

impl Frame {
    /// Waits for the next message.
    pub fn receive(mut socket: &UnixStream) -> io::Result<Self> {
        let mut header = [0; 8];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_FDS))];
        let mut attached = RecvAncillaryBuffer::new(&mut space);
        let flags = RecvFlags::CMSG_CLOEXEC;
        let receive = || net::recvmsg(socket, &mut [IoSliceMut::new(&mut header)], &mut attached, flags);
        let read = rustix::io::retry_on_intr(receive)?.bytes;
        let mut fds = Vec::new();
        for message in attached.drain() {
            if let RecvAncillaryMessage::ScmRights(rights) = message {
                fds.extend(rights);
            }
        }
        socket.read_exact(&mut header[read..])?;
        let mut body = vec![0; u64::from_le_bytes(header) as usize];
        socket.read_exact(&mut body)?;
        Ok(Self { body, fds })
    }

    /// The message.
    pub fn parse<'a, T: Deserialize<'a>>(&'a self) -> io::Result<T> {
        postcard::from_bytes(&self.body).map_err(io::Error::other)
    }
}
