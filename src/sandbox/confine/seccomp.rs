//! System calls that a job may not make, or may make only with the referee's consent.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::c_long;
use seccompiler::{BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition};
use seccompiler::{SeccompFilter, SeccompRule, sock_filter};

use super::landlock;
use crate::sandbox::job::Owner;
use crate::sandbox::protocol::{Method, Setup};
use crate::sandbox::sys::{self, During};

/// Calls that libc does not name on every architecture. New calls have one number everywhere.
pub const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;
const OPEN_TREE_ATTR: c_long = 467;
const FILE_SETATTR: c_long = 469;

/// A test of one argument's low 32 bits.
type Test = (u8, SeccompCmpOp, u64);

/// Calls, each with the alternative sets of tests under which it matches.
#[derive(Default)]
struct Calls(BTreeMap<c_long, Vec<Vec<Test>>>);

impl Calls {
    fn always(&mut self, calls: &[c_long]) -> &mut Self {
        self.0.extend(calls.iter().map(|call| (*call, Vec::new())));
        self
    }

    fn when(&mut self, call: c_long, tests: impl IntoIterator<Item = Test>) -> &mut Self {
        self.0.entry(call).or_default().push(tests.into_iter().collect());
        self
    }

    fn compile(&self, action: SeccompAction) -> Result<BpfProgram, seccompiler::BackendError> {
        let condition = |(index, op, value): &Test| {
            SeccompCondition::new(*index, SeccompCmpArgLen::Dword, op.clone(), *value)
        };
        let rule =
            |tests: &Vec<Test>| SeccompRule::new(tests.iter().map(condition).collect::<Result<_, _>>()?);
        let rules =
            self.0.iter().map(|(call, sets)| Ok((*call, sets.iter().map(rule).collect::<Result<_, _>>()?)));
        let rules = rules.collect::<Result<_, seccompiler::BackendError>>()?;
        SeccompFilter::new(rules, SeccompAction::Allow, action, std::env::consts::ARCH.try_into()?)?
            .try_into()
    }

    /// Makes these calls fail with `errno`, in this thread and all that it starts.
    fn refuse(&self, errno: i32) -> io::Result<()> {
        // seccompiler checks the architecture, but x32 calls share x86-64's under other numbers.
        let step = |code: u32, jf, k| sock_filter { code: code as u16, jt: 0, jf, k };
        let mut program = vec![
            step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
            step(libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K, 1, 0x4000_0000),
            step(libc::BPF_RET | libc::BPF_K, 0, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32),
        ];
        program.extend(self.compile(SeccompAction::Errno(errno as u32)).map_err(io::Error::other)?);
        load(&program, 0).map(drop)
    }
}

fn is(index: u8, value: impl Into<i64>) -> Test {
    (index, SeccompCmpOp::Eq, value.into() as u64)
}

fn is_not(index: u8, value: impl Into<i64>) -> Test {
    (index, SeccompCmpOp::Ne, value.into() as u64)
}

fn masked(index: u8, mask: i32, value: i32) -> Test {
    (index, SeccompCmpOp::MaskedEq(mask as u64), value as u64)
}

fn load(program: &[sock_filter], flags: libc::c_ulong) -> io::Result<c_long> {
    let program = libc::sock_fprog { len: program.len() as u16, filter: program.as_ptr().cast_mut().cast() };
    // SAFETY: seccompiler's instructions have the kernel's layout, and the kernel only copies them.
    let loaded = unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program) };
    sys::check(loaded).during("loading a seccomp filter")
}

/// Filters the calling thread as a cell with this setup needs.
pub fn apply(setup: &Setup) -> io::Result<()> {
    use libc::*;
    // Programs that are told a call does not exist fall back on older ones that we can filter.
    let mut absent = Calls::default();
    absent.always(&[SYS_clone3, SYS_openat2, SYS_io_uring_setup, SYS_memfd_create, SYS_memfd_secret]);
    absent.always(&[SYS_pidfd_send_signal, SYS_pidfd_getfd, SYS_process_madvise, SYS_userfaultfd]);
    // Attributes would outlast a case, and `fallocate` fills a disk between two looks at it.
    let mut unsupported = Calls::default();
    unsupported.always(&[
        SYS_setxattr,
        SYS_lsetxattr,
        SYS_fsetxattr,
        SETXATTRAT,
        FILE_SETATTR,
        SYS_fallocate,
    ]);
    unsupported.always(&[SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr, REMOVEXATTRAT]);
    unsupported.when(SYS_ioctl, [is(1, FS_IOC_SETFLAGS as u32)]).when(SYS_ioctl, [is(1, 0x401c_5820)]);

    let mut denied = Calls::default();
    denied.always(&[SYS_keyctl, SYS_add_key, SYS_request_key, SYS_bpf, SYS_perf_event_open, SYS_syslog]);
    denied.always(&[SYS_open_by_handle_at, SYS_process_vm_writev, SYS_migrate_pages, SYS_move_pages]);
    // A job may change its own limits and scheduling, and no other process's.
    for call in
        [SYS_prlimit64, SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr]
    {
        denied.when(call, [is_not(0, 0)]);
    }
    denied
        .when(SYS_setpriority, [is_not(0, 0)])
        .when(SYS_setpriority, [is_not(1, 0)])
        .always(&[SYS_ioprio_set]);
    if setup.warm {
        denied.always(&[SYS_ptrace]);
    }
    if let Method::Landlock(version) = setup.method {
        close_what_landlock_leaves(&mut denied, version);
    } else {
        // Other families, such as a virtual machine's sockets to its host, ignore namespaces.
        denied.when(SYS_socket, [AF_UNIX, AF_INET, AF_INET6, AF_NETLINK].map(|family| is_not(0, family)));
    }
    // `run-student` makes namespaces, and then closes them to the student.
    if setup.owner == Owner::Student || setup.method != Method::Namespaces {
        close_namespaces(&mut denied);
    }
    absent.refuse(ENOSYS)?;
    unsupported.refuse(EOPNOTSUPP)?;
    denied.refuse(EPERM)
}

/// Filters the command that `run-student` runs.
pub fn apply_to_student() -> io::Result<()> {
    let mut denied = Calls::default();
    close_namespaces(&mut denied);
    denied.refuse(libc::EPERM)
}

/// In a user namespace of its own, a job could mount memory that no limit counts.
fn close_namespaces(denied: &mut Calls) {
    use libc::*;
    denied.always(&[SYS_unshare, SYS_setns, SYS_mount, SYS_umount2, SYS_pivot_root, SYS_chroot, SYS_fsopen]);
    denied.always(&[SYS_fspick, SYS_open_tree, OPEN_TREE_ATTR, SYS_move_mount, SYS_mount_setattr]);
    denied.when(SYS_clone, [masked(0, CLONE_NEWUSER, CLONE_NEWUSER)]);
}

fn close_what_landlock_leaves(denied: &mut Calls, version: u8) {
    use libc::*;
    const F_SETOWN_EX: i32 = 15;
    const FIOSETOWN: i32 = 0x8901;
    const SIOCSPGRP: i32 = 0x8902;
    // A connected pair of stream sockets reaches nothing else, but a datagram can be sent anywhere.
    denied.always(&[SYS_socket]).when(SYS_socketpair, [is_not(0, AF_UNIX)]);
    for datagram in [SOCK_DGRAM, SOCK_RAW] {
        denied.when(SYS_socketpair, [masked(1, 0xf, datagram)]);
    }
    denied.always(&[SYS_bind, SYS_connect, SYS_inotify_init1, SYS_fanotify_init]);
    denied.always(&[SYS_shmget, SYS_shmat, SYS_shmctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl]);
    denied.always(&[SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_mq_open, SYS_mq_unlink]);
    denied.always(&[SYS_fchown, SYS_fchownat]);
    #[cfg(target_arch = "x86_64")]
    denied.always(&[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat, SYS_inotify_init]);
    if version < landlock::TRUNCATE {
        denied.always(&[SYS_truncate]);
        for not_writing in [O_RDONLY, O_ACCMODE] {
            denied.when(SYS_openat, [masked(2, O_ACCMODE | O_TRUNC, not_writing | O_TRUNC)]);
            #[cfg(target_arch = "x86_64")]
            denied.when(SYS_open, [masked(1, O_ACCMODE | O_TRUNC, not_writing | O_TRUNC)]);
        }
    }
    if version < landlock::SIGNALS {
        // Each has the kernel signal a chosen process when a descriptor becomes ready.
        denied.when(SYS_fcntl, [is(1, F_SETOWN)]).when(SYS_fcntl, [is(1, F_SETOWN_EX)]);
        denied.when(SYS_ioctl, [is(1, FIOSETOWN)]).when(SYS_ioctl, [is(1, SIOCSPGRP)]);
    }
}

/// Sends the calls that Landlock of this version cannot judge to whoever reads the descriptor.
pub fn refer(version: u8) -> io::Result<OwnedFd> {
    use libc::*;
    let mut referred = Calls::default();
    referred.always(&[SYS_fchmod, SYS_fchmodat, FCHMODAT2, SYS_utimensat]);
    #[cfg(target_arch = "x86_64")]
    referred.always(&[SYS_chmod, SYS_link, SYS_unlink]).when(SYS_open, [masked(1, O_ACCMODE, O_RDWR)]);
    referred.always(&[SYS_linkat]).when(SYS_unlinkat, [is(0, AT_FDCWD as u32), is(2, 0)]);
    referred.when(SYS_openat, [masked(2, O_ACCMODE, O_RDWR)]);
    if version < landlock::SIGNALS {
        referred.always(&[SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo]);
    }
    // seccompiler has no such action, so another stands in for it until the program is built.
    let mut program = referred.compile(SeccompAction::Trace(0)).map_err(io::Error::other)?;
    for step in &mut program {
        if u32::from(step.code) == BPF_RET | BPF_K && step.k == SECCOMP_RET_TRACE {
            step.k = SECCOMP_RET_USER_NOTIF;
        }
    }
    let listener = load(&program, SECCOMP_FILTER_FLAG_NEW_LISTENER)?;
    // SAFETY: with that flag the call returns a new descriptor.
    Ok(unsafe { OwnedFd::from_raw_fd(listener as i32) })
}
