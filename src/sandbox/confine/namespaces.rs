//! Confinement by namespaces: a private, read-only root that holds only the view and the areas.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Read, Write};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{chown, symlink};
use std::path::{Path, PathBuf};

use rustix::fs::StatVfsMountFlags;
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::process::{self, Signal};

use super::user::{self, NOBODY};
use super::{DEVICES, TMP_NAMES};
use crate::sandbox::job::{Area, ROOT};
use crate::sandbox::protocol::View;
use crate::sandbox::sys::{self, During};

/// Where the machine's own root is while ours is built.
const OLD_ROOT: &str = "/.old";

/// Only a backstop: the keeper stops a job long before it fills this.
const SCRATCH_OPTIONS: &std::ffi::CStr = c"mode=755,size=4g,nr_inodes=1m";

const NO_PRIVILEGES: MountFlags = MountFlags::NOSUID.union(MountFlags::NODEV);

/// Moves into new namespaces, as their first process. When that exits, the kernel ends all the
/// others. The calling process stays outside, waits for it and never returns.
///
/// Returns whether we are still root, and so must become [`NOBODY`]. Anyone else already appears so.
///
/// # Safety
///
/// The process must have one thread.
pub unsafe fn enter() -> io::Result<bool> {
    let as_root = user::root_can_become(NOBODY);
    let (mut mapped, mut tell_mapped) = io::pipe()?;
    let flags = libc::CLONE_NEWUSER | libc::CLONE_NEWNS | libc::CLONE_NEWPID;
    let flags = flags | libc::CLONE_NEWNET | libc::CLONE_NEWIPC | libc::CLONE_NEWUTS;
    // SAFETY: the caller vouches for the one thread.
    let Some(child) = unsafe { sys::fork(flags) }.during("making namespaces")? else {
        drop(tell_mapped);
        if mapped.read_exact(&mut [0]).is_err() {
            sys::exit(1);
        }
        return Ok(as_root);
    };
    write_maps(child, as_root).during("mapping users")?;
    tell_mapped.write_all(&[0])?;
    _ = sys::wait(child, 0);
    sys::exit(0)
}

fn write_maps(child: sys::Pid, as_root: bool) -> io::Result<()> {
    let write = |name: &str, text: String| fs::write(format!("/proc/{child}/{name}"), text);
    if !as_root {
        write("setgroups", "deny".into())?;
    }
    for (kind, own) in [("uid", process::geteuid().as_raw()), ("gid", process::getegid().as_raw())] {
        let map = if as_root {
            user::id_ranges(kind).iter().map(|(first, count)| format!("{first} {first} {count}\n")).collect()
        } else {
            format!("{NOBODY} {own} 1\n")
        };
        write(&format!("{kind}_map"), map)?;
    }
    Ok(())
}

/// Replaces the root with one that holds `view` and the areas. `furnish` adds to the areas'
/// parent before it becomes read-only.
pub fn build_root(view: &View, furnish: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    mount::mount_change("/", MountPropagationFlags::REC | MountPropagationFlags::PRIVATE)
        .during("making mounts private")?;
    // Any directory serves, since pivoting takes the new mount off it again.
    tmpfs("/dev", c"mode=755")?;
    let old_root = format!("/dev{OLD_ROOT}");
    fs::create_dir(&old_root)?;
    process::pivot_root("/dev", old_root).during("changing root")?;
    process::chdir("/")?;

    tmpfs(ROOT, SCRATCH_OPTIONS)?;
    furnish(Path::new(ROOT))?;
    let mut writable: Vec<PathBuf> = Area::ALL.iter().map(|area| area.dir().into()).collect();
    for area in &writable {
        chown(area, Some(NOBODY), Some(NOBODY))?;
        // As a mount point, an area cannot be removed or renamed.
        mount::mount_bind(area, area)?;
    }
    for name in TMP_NAMES {
        fs::create_dir_all(name)?;
        mount::mount_bind(Area::Tmp.dir(), name)?;
        writable.push(name.into());
    }
    add_view(view)?;
    add_kernel_files()?;
    mount::unmount(OLD_ROOT, UnmountFlags::DETACH).during("dropping the old root")?;
    fs::remove_dir(OLD_ROOT)?;
    make_read_only(&writable).during("making mounts read-only")?;
    Ok(rustix::system::sethostname(b"runtests")?)
}

fn tmpfs(at: impl AsRef<Path>, options: &std::ffi::CStr) -> io::Result<()> {
    fs::create_dir_all(&at)?;
    mount::mount("tmpfs", at.as_ref(), "tmpfs", NO_PRIVILEGES | MountFlags::NOATIME, options)
        .during("mounting a tmpfs")
}

fn add_view(view: &View) -> io::Result<()> {
    for path in &view.paths {
        bind_from_outside(Path::new(path)).during(Path::new(path).display())?;
    }
    for (link, target) in view.links.iter().filter(|(link, _)| fs::symlink_metadata(link).is_err()) {
        make_parents(Path::new(link))?;
        symlink(target, link)?;
    }
    Ok(())
}

fn bind_from_outside(path: &Path) -> io::Result<()> {
    let source = Path::new(OLD_ROOT).join(path.strip_prefix("/").unwrap_or(path));
    make_parents(path)?;
    if source.is_dir() {
        fs::create_dir_all(path)?
    } else {
        drop(fs::File::create(path)?)
    }
    Ok(mount::mount_bind_recursive(&source, path)?)
}

/// Directories that lead through /tmp get a mount of their own, or a job could change them.
fn make_parents(path: &Path) -> io::Result<()> {
    let in_tmp = |dir: &&Path| {
        dir.parent().is_some_and(|parent| TMP_NAMES.iter().any(|name| parent == Path::new(name)))
    };
    if let Some(top) = path.ancestors().skip(1).find(in_tmp)
        && top.read_dir().map_or(true, |mut entries| entries.next().is_none())
    {
        tmpfs(top, c"mode=755")?;
    }
    fs::create_dir_all(path.parent().unwrap_or(path))
}

fn add_kernel_files() -> io::Result<()> {
    DEVICES.iter().try_for_each(|device| bind_from_outside(Path::new(device)).during(device))?;
    symlink("/proc/self/fd", "/dev/fd")?;
    for (number, name) in ["stdin", "stdout", "stderr"].iter().enumerate() {
        symlink(format!("/proc/self/fd/{number}"), format!("/dev/{name}"))?;
    }
    fs::create_dir("/dev/mqueue")?;
    // A kernel built without message queues has none for a job to leave behind.
    _ = mount::mount("mqueue", "/dev/mqueue", "mqueue", NO_PRIVILEGES, None);
    fs::create_dir("/proc")?;
    mount_proc()
}

/// Read-only, so that no process can write to another's memory through it.
fn mount_proc() -> io::Result<()> {
    let flags = NO_PRIVILEGES | MountFlags::NOEXEC | MountFlags::RDONLY;
    mount::mount("proc", "/proc", "proc", flags, None).during("mounting /proc")
}

/// Remounts one by one, since a recursive bind brings mounts that keep their own flags.
fn make_read_only(writable: &[PathBuf]) -> io::Result<()> {
    for line in fs::read("/proc/self/mounts")?.split(|byte| *byte == b'\n') {
        let Some(point) = line.split(|byte| *byte == b' ').nth(1).map(unescape) else { continue };
        // One that cannot be reached from here cannot be reached by a job either.
        let Ok(current) = rustix::fs::statvfs(&point) else { continue };
        if writable.contains(&point) {
            continue;
        }
        // The kernel refuses a remount that would clear one of these.
        let locked = current.f_flag & (StatVfsMountFlags::NODEV | StatVfsMountFlags::NOEXEC);
        let flags = MountFlags::from_bits_retain(locked.bits() as u32) | MountFlags::NOSUID;
        mount::mount_remount(&point, flags | MountFlags::BIND | MountFlags::RDONLY, "")
            .during(point.display())?;
    }
    Ok(())
}

/// The mount table writes a space or a backslash as three octal digits.
fn unescape(field: &[u8]) -> PathBuf {
    let mut parts = field.split(|byte| *byte == b'\\');
    let mut path = parts.next().unwrap_or_default().to_vec();
    for (digits, rest) in parts.filter_map(|part| part.split_at_checked(3)) {
        path.push(digits.iter().fold(0, |byte, digit| byte * 8 + (digit - b'0')));
        path.extend(rest);
    }
    OsString::from_vec(path).into()
}

/// For `run-student`: goes on in a child that cannot see [`Area::Test`] or any process outside.
/// The calling process ends as that child does, and never returns.
///
/// # Safety
///
/// The process must have one thread.
pub unsafe fn nest() -> io::Result<()> {
    let (mut status, mut tell_status) = io::pipe()?;
    let flags = libc::CLONE_NEWUSER | libc::CLONE_NEWNS | libc::CLONE_NEWPID;
    // SAFETY: the caller vouches for the one thread.
    if let Some(first) = unsafe { sys::fork(flags) }.during("making namespaces")? {
        drop(tell_status);
        let mut told = [0; 4];
        let own = sys::wait(first, 0)?.map_or(0, |(_, exit)| exit.status);
        end_as(status.read_exact(&mut told).map_or(own, |()| i32::from_le_bytes(told)));
    }
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    process::set_dumpable_behavior(process::DumpableBehavior::NotDumpable)?;
    // A signal to its own process group would cross the namespace.
    process::setsid()?;
    mount::mount_bind(format!("{ROOT}/bin"), Area::Test.dir())?;
    mount_proc()?;
    // The directory may be the one just covered.
    std::env::set_current_dir(std::env::current_dir()?)?;
    // The first process of a namespace ignores signals, so the command must be the second.
    // SAFETY: a fork has one thread.
    let Some(command) = unsafe { sys::fork(0) }? else { return Ok(()) };
    while let Some((pid, exit)) = sys::wait(-1, 0)? {
        if pid == command {
            tell_status.write_all(&exit.status.to_le_bytes())?;
            break;
        }
    }
    sys::exit(0)
}

fn end_as(status: i32) -> ! {
    if libc::WIFSIGNALED(status) {
        sys::reset_signals();
        sys::signal(std::process::id() as sys::Pid, libc::WTERMSIG(status));
    }
    sys::exit(libc::WEXITSTATUS(status))
}
