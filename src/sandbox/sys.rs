//! Safe forms of the system calls that rustix does not wrap.

use std::io;
use std::time::Duration;

/// A process id.
pub type Pid = libc::pid_t;

/// Turns a C return value into a result.
pub fn check<T: PartialOrd + Default>(returned: T) -> io::Result<T> {
    if returned < T::default() { Err(io::Error::last_os_error()) } else { Ok(returned) }
}

/// Says which step an error came from.
pub trait During<T> {
    /// Puts `step` in front of the error.
    fn during(self, step: impl std::fmt::Display) -> io::Result<T>;
}

impl<T, E: Into<io::Error>> During<T> for Result<T, E> {
    fn during(self, step: impl std::fmt::Display) -> io::Result<T> {
        self.map_err(|error| io::Error::other(format!("{step}: {}", error.into())))
    }
}

/// Exits without running anything that the host program registered.
pub fn exit(code: i32) -> ! {
    // SAFETY: it takes no pointer and does not return.
    unsafe { libc::_exit(code) }
}

/// Forks into the new namespaces that `flags` name. The child is given `None`.
///
/// # Safety
///
/// The process must have one thread.
pub unsafe fn fork(flags: libc::c_int) -> io::Result<Option<Pid>> {
    // SAFETY: with no new stack and no sharing flags this is fork, which one thread makes safe.
    let pid = check(unsafe { libc::syscall(libc::SYS_clone, flags | libc::SIGCHLD, 0, 0, 0, 0) })?;
    Ok((pid > 0).then_some(pid as Pid))
}

/// Signals one process. That it has already gone is no error.
pub fn signal(pid: Pid, signal: libc::c_int) {
    if pid > 0 {
        // SAFETY: it takes no pointer.
        unsafe { libc::kill(pid, signal) };
    }
}

/// Gives every signal its default action and unblocks it, whatever our caller had set.
pub fn reset_signals() {
    // SAFETY: the set is initialised before use, and no handler is installed.
    unsafe {
        (1..=libc::SIGRTMAX()).for_each(|signal| _ = libc::signal(signal, libc::SIG_DFL));
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
}

/// Closes every descriptor above stderr.
///
/// # Safety
///
/// Nothing in the process may own such a descriptor.
pub unsafe fn close_inherited() -> io::Result<()> {
    let open: Vec<i32> = std::fs::read_dir("/proc/self/fd")?
        .filter_map(|fd| fd.ok()?.file_name().to_str()?.parse().ok())
        .collect();
    // SAFETY: the caller vouches that none is owned.
    open.into_iter().filter(|fd| *fd > 2).for_each(|fd| _ = unsafe { libc::close(fd) });
    Ok(())
}

/// Asks that programs be laid out the same way each time, so that one which reads an address or
/// stale memory behaves the same in every run. Container profiles may refuse.
pub fn fix_addresses() {
    // SAFETY: it takes no pointer.
    unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong) };
}

/// How a process ended, and what it and the children that it waited for used.
#[derive(Clone, Copy, Debug)]
pub struct Exit {
    /// The status, as `wait` gives it.
    pub status: i32,
    /// CPU time.
    pub cpu: Duration,
    /// The most bytes that were resident.
    pub peak: u64,
}

/// Reaps a child that has ended: `pid`, or any if it is -1. It is an error to have no children.
pub fn wait(pid: Pid, flags: libc::c_int) -> io::Result<Option<(Pid, Exit)>> {
    let mut status = 0;
    // SAFETY: all zeros is a valid rusage.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to locals.
    let pid = check(unsafe { libc::wait4(pid, &mut status, flags | libc::__WALL, &mut usage) })?;
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let cpu = time(usage.ru_utime) + time(usage.ru_stime);
    Ok((pid > 0).then_some((pid, Exit { status, cpu, peak: usage.ru_maxrss as u64 * 1024 })))
}

/// The most bytes that this process has had resident.
pub fn own_peak() -> u64 {
    // SAFETY: all zeros is a valid rusage, and the pointer is to a local.
    unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage.ru_maxrss as u64 * 1024
    }
}

/// The CPU time of a running process's own threads, to the nanosecond.
pub fn cpu_time(pid: Pid) -> Duration {
    let mut clock = 0;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: both pointers are to locals.
    unsafe {
        if libc::clock_getcpuclockid(pid, &mut clock) == 0 {
            libc::clock_gettime(clock, &mut time);
        }
    }
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// Reads from another process's memory, stopping short at a page that is not mapped.
pub fn read_memory(pid: Pid, address: u64, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    let first = length.min(4096 - (address % 4096) as usize);
    let span = |start: u64, length| libc::iovec { iov_base: start as *mut _, iov_len: length };
    let remote = [span(address, first), span(address.wrapping_add(first as u64), length - first)];
    let local = libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: length };
    // SAFETY: the only local memory written is `bytes`, and the kernel checks the remote spans.
    let read = check(unsafe { libc::process_vm_readv(pid, &local, 1, remote.as_ptr(), 2, 0) })?;
    bytes.truncate(read as usize);
    Ok(bytes)
}
