//! Under Landlock, judges the calls that it has no rule for: changing a file's mode or times, and
//! on older kernels sending a signal. It also makes the calls that a [`StandIn`] serves.
//!
//! A path can change between a check and its use, so the referee opens the file, checks what it
//! opened, and makes the change itself. A signal's target is a number, so that call may go ahead.

use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::fs::{self, AtFlags, Mode, OFlags, Timespec, Timestamps};

use super::seccomp::FCHMODAT2;
use super::stand_in::StandIn;
use crate::sandbox::job::Area;
use crate::sandbox::processes;
use crate::sandbox::sys::{self, Pid};

/// Answers for the cell at `root` until the process exits.
pub fn serve(listener: &OwnedFd, root: &Path) {
    loop {
        // SAFETY: all zeros is a valid notice, and is what the kernel asks to be given.
        let mut notice: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: the pointer is to a local of the type that this request fills.
        match sys::check(unsafe {
            libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut notice)
        }) {
            Err(error) if matches!(error.raw_os_error(), Some(libc::EINTR | libc::ENOENT)) => continue,
            Err(_) => return,
            Ok(_) => {}
        }
        let call = Call { caller: notice.pid as Pid, args: notice.data.args, root };
        let mut answer = libc::seccomp_notif_resp { id: notice.id, val: 0, error: 0, flags: 0 };
        match call.judge(notice.data.nr.into()) {
            Ok(Verdict::Done) => {}
            Ok(Verdict::GoAhead) => answer.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Ok(Verdict::Opened(file, flags)) => match hand_over(listener, notice.id, &file, flags) {
                Ok(number) => answer.val = number.into(),
                Err(_) => answer.error = -libc::EMFILE,
            },
            Err(error) => answer.error = -error.raw_os_error().unwrap_or(libc::EPERM),
        }
        // SAFETY: the pointer is to a local of the type that this request reads.
        unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut answer) };
    }
}

/// Gives the waiting caller a copy of `file`, and returns its number there.
fn hand_over(listener: &OwnedFd, id: u64, file: &OwnedFd, flags: OFlags) -> io::Result<i32> {
    let newfd_flags = (flags & OFlags::CLOEXEC).bits();
    let copy =
        libc::seccomp_notif_addfd { id, flags: 0, srcfd: file.as_raw_fd() as u32, newfd: 0, newfd_flags };
    // SAFETY: the pointer is to a local of the type that this request reads.
    sys::check(unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &copy) })
}

enum Verdict {
    Done,
    GoAhead,
    Opened(OwnedFd, OFlags),
}

struct Call<'a> {
    caller: Pid,
    args: [u64; 6],
    root: &'a Path,
}

fn denied() -> io::Error {
    io::Error::from_raw_os_error(libc::EPERM)
}

impl Call<'_> {
    fn judge(&self, number: libc::c_long) -> io::Result<Verdict> {
        if Path::new(&format!("/proc/self/task/{}", self.caller)).exists() {
            return Ok(Verdict::GoAhead);
        }
        let [first, second, third, fourth, ..] = self.args;
        match number {
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chmod => chmod(&self.open(libc::AT_FDCWD as u64, first, 0)?, second),
            libc::SYS_fchmod => chmod(&self.open(first, 0, 0)?, second),
            libc::SYS_fchmodat => chmod(&self.open(first, second, 0)?, third),
            FCHMODAT2 => chmod(&self.open(first, second, fourth)?, third),
            libc::SYS_utimensat => self.set_times(&self.open(first, second, fourth)?, third),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_open => self.open_stand_in(first, second, third),
            libc::SYS_openat => self.open_stand_in(second, third, fourth),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_link => self.link_stand_in(first, second),
            libc::SYS_linkat => self.link_stand_in(second, fourth),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_unlink => self.unlink_stand_in(first),
            libc::SYS_unlinkat => self.unlink_stand_in(second),
            _ => self.signal(first as Pid),
        }
    }

    fn path(&self, address: u64) -> io::Result<PathBuf> {
        let bytes = sys::read_memory(self.caller, address, libc::PATH_MAX as usize)?;
        Ok(OsStr::from_bytes(bytes.split(|byte| *byte == 0).next().unwrap_or_default()).into())
    }

    /// A call on any other path may go ahead, whatever the path becomes, since Landlock judges it.
    fn stand_in(&self, address: u64) -> Option<StandIn> {
        StandIn::of(&self.path(address).ok()?, self.root)
    }

    fn open_stand_in(&self, address: u64, flags: u64, mode: u64) -> io::Result<Verdict> {
        let Some(file) = self.stand_in(address) else { return Ok(Verdict::GoAhead) };
        let flags = OFlags::from_bits_retain(flags as u32);
        Ok(Verdict::Opened(file.open(flags, mode as u32)?, flags))
    }

    fn link_stand_in(&self, old: u64, new: u64) -> io::Result<Verdict> {
        let Some((old, new)) = self.stand_in(old).zip(self.stand_in(new)) else {
            return Ok(Verdict::GoAhead);
        };
        old.link(&new).map(|()| Verdict::Done)
    }

    fn unlink_stand_in(&self, address: u64) -> io::Result<Verdict> {
        let Some(file) = self.stand_in(address) else { return Ok(Verdict::GoAhead) };
        file.unlink().map(|()| Verdict::Done)
    }

    /// Opens what the caller means by a directory and a path, if it lies in an area that is its own.
    fn open(&self, dir: u64, address: u64, flags: u64) -> io::Result<OwnedFd> {
        let caller = PathBuf::from(format!("/proc/{}", self.caller));
        let mut path = match dir as i32 {
            libc::AT_FDCWD => caller.join("cwd"),
            fd => caller.join(format!("fd/{fd}")),
        };
        let mut how = OFlags::PATH | OFlags::CLOEXEC;
        if address != 0 {
            let named = self.path(address)?;
            if !named.as_os_str().is_empty() {
                path = named
                    .strip_prefix("/proc/self")
                    .map_or_else(|_| path.join(&named), |own| caller.join(own));
                how.set(OFlags::NOFOLLOW, flags as i32 & libc::AT_SYMLINK_NOFOLLOW != 0);
            }
        }
        let file = fs::open(&path, how, Mode::empty())?;
        let real = std::fs::read_link(by_descriptor(&file))?;
        let own = [Area::Work, Area::Tmp, Area::Kit]
            .iter()
            .any(|area| real.starts_with(self.root.join(area.name())));
        if own { Ok(file) } else { Err(denied()) }
    }

    fn set_times(&self, file: &OwnedFd, address: u64) -> io::Result<Verdict> {
        let mut words = [0, libc::UTIME_NOW, 0, libc::UTIME_NOW];
        if address != 0 {
            let bytes = sys::read_memory(self.caller, address, size_of_val(&words))?;
            words
                .iter_mut()
                .zip(bytes.as_chunks().0)
                .for_each(|(word, bytes)| *word = i64::from_ne_bytes(*bytes));
        }
        let time = |at: usize| Timespec { tv_sec: words[at], tv_nsec: words[at + 1] };
        let times = Timestamps { last_access: time(0), last_modification: time(2) };
        fs::utimensat(fs::CWD, by_descriptor(file), &times, AtFlags::empty())?;
        Ok(Verdict::Done)
    }

    /// A signal may reach only this cell's jobs, and from inside `run-student` only what is inside
    /// it too, which is told by its having one more filter.
    fn signal(&self, target: Pid) -> io::Result<Verdict> {
        let members = processes::descendants();
        let groups = |pid: Pid| processes::Process::read(pid).map(|process| process.group);
        let targets: Vec<Pid> = match target {
            -1 => return Err(denied()),
            1.. => vec![
                processes::status_field(target, "Tgid").ok_or(io::Error::from_raw_os_error(libc::ESRCH))?
                    as Pid,
            ],
            // Only the cell's own processes are in its session, and so in any group with one of them.
            _ => {
                let group = if target == 0 { groups(self.caller) } else { target.checked_neg() };
                members.iter().copied().filter(|pid| groups(*pid) == group).collect()
            }
        };
        let filters = |pid| processes::status_field(pid, "Seccomp_filters");
        let keeper = std::process::id() as Pid;
        let reachable = |pid: &Pid| {
            members.contains(pid)
                && filters(*pid) >= filters(self.caller)
                && (target > 0 || groups(*pid) != Some(keeper))
        };
        if !targets.is_empty() && targets.iter().all(reachable) {
            Ok(Verdict::GoAhead)
        } else {
            Err(denied())
        }
    }
}

fn by_descriptor(file: &OwnedFd) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}

fn chmod(file: &OwnedFd, mode: u64) -> io::Result<Verdict> {
    fs::chmod(by_descriptor(file), Mode::from_raw_mode(mode as u32 & 0o1777))?;
    Ok(Verdict::Done)
}
