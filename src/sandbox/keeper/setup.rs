//! Entering a cell: the ordered steps from a fresh process to a confined keeper.

use std::fs;
use std::io;
use std::os::fd::{AsFd, IntoRawFd, OwnedFd};
use std::os::unix::fs::chown;
use std::os::unix::net::UnixStream;
use std::path::Path;

use rustix::process::{self, DumpableBehavior, Resource, Rlimit};

use super::disk::CellDir;
use super::{Family, Ipc, Keeper, MAX_PROCESSES, Scratch, Spawner};
use crate::sandbox::confine::{landlock, namespaces, referee, seccomp, user};
use crate::sandbox::job::{Area, Owner, ROOT};
use crate::sandbox::protocol::{Frame, Method, Setup};
use crate::sandbox::sys::{self, During};
use crate::sandbox::{processes, run_student, view};

/// Lets go of all that our caller passed down, but for the socket.
pub fn detach() -> io::Result<UnixStream> {
    sys::reset_signals();
    // SAFETY: this runs before `main`, and nothing has been opened yet.
    unsafe { sys::close_inherited() }?;
    // Without a terminal, Ctrl-C cannot stop us before we have cleaned up, and a job cannot type into it.
    process::setsid()?;
    process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    // A job's descriptors are 0 to 6. With those taken, moving others into place never overwrites one.
    for _ in 3..=6 {
        _ = fs::File::open("/dev/null")?.into_raw_fd();
    }
    Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
}

/// Confines this process as the first message says, and serves.
pub fn run(socket: &UnixStream) -> io::Result<()> {
    let setup: Setup = Frame::receive(socket)?.parse()?;
    if setup.method == Method::Namespaces {
        return in_namespaces(socket, &setup);
    }
    let dir = CellDir::new(Path::new(&setup.temp_dir))?;
    furnish(&setup, dir.path())?;
    // Confinement binds only the thread that asks for it, so this one can still remove the directory.
    let served = std::thread::scope(|scope| scope.spawn(|| in_directory(socket, &setup, dir.path())).join());
    served.unwrap_or_else(|_| Err(io::Error::other("the keeper failed")))
}

fn furnish(setup: &Setup, root: &Path) -> io::Result<()> {
    Area::ALL.iter().try_for_each(|area| fs::create_dir(root.join(area.name())))?;
    let bin = root.join("bin");
    fs::create_dir(&bin)?;
    if setup.owner == Owner::Staff { run_student::install(setup, &bin) } else { Ok(()) }
}

fn in_namespaces(socket: &UnixStream, setup: &Setup) -> io::Result<()> {
    // SAFETY: before `main` there is one thread.
    let as_root = unsafe { namespaces::enter() }?;
    let root = Path::new(ROOT);
    namespaces::build_root(&setup.view, |root| furnish(setup, root))?;
    user::drop_privileges(as_root.then_some(user::NOBODY), setup.view.private)?;
    let keeper = keeper(socket, setup, root, None, counts_by_namespace())?;
    seccomp::apply(setup)?;
    keeper.serve()
}

fn in_directory(socket: &UnixStream, setup: &Setup, root: &Path) -> io::Result<()> {
    let Method::Landlock(version) = setup.method else {
        return keeper(socket, setup, root, None, false)?.serve();
    };
    let rules = landlock::rules(version, &setup.view, root, &Area::ALL)?;
    let own = user::FIRST_CELL_USER + std::process::id();
    let id = [own, user::NOBODY].into_iter().find(|id| user::root_can_become(*id));
    if id.is_some() {
        chown(root, id, id)?;
        Area::ALL.iter().try_for_each(|area| chown(root.join(area.name()), id, id))?;
    }
    user::drop_privileges(id, setup.view.private || root.ancestors().skip(1).any(view::is_private))?;

    // The referee must not be subject to the filter that it answers for, so it starts first.
    let (send_listener, listener) = std::sync::mpsc::channel::<OwnedFd>();
    let areas = root.to_owned();
    std::thread::Builder::new()
        .spawn(move || listener.recv().map(|listener| referee::serve(&listener, &areas)))?;
    // Each job applies the rules once more, which puts the keeper outside its reach.
    let keeper = keeper(socket, setup, root, Some(rules.try_clone()?), id == Some(own))?;
    landlock::restrict(rules.as_fd()).during("applying Landlock")?;
    seccomp::apply(setup)?;
    send_listener.send(seccomp::refer(version)?).map_err(io::Error::other)?;
    keeper.serve()
}

/// Since Linux 5.14 the process limit counts within a user namespace, not across the machine.
fn counts_by_namespace() -> bool {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    release.split('.').map_while(|number| number.parse::<u32>().ok()).ge([5, 14])
}

/// The steps that every method shares. `counted_alone` says that no process outside the cell
/// counts towards its process limit.
fn keeper<'a>(
    socket: &'a UnixStream,
    setup: &Setup,
    root: &Path,
    rules: Option<OwnedFd>,
    counted_alone: bool,
) -> io::Result<Keeper<'a>> {
    fs::metadata("/proc/thread-self/children").during("this kernel does not list a process's children")?;
    process::set_child_subreaper(Some(process::getpid()))?;
    // So that no job can trace us or open our descriptors.
    process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    sys::fix_addresses();
    // Where other processes count too, the limit is a distant backstop and the meter does the work.
    let others = if counted_alone { 8 } else { processes::machine_total() + 16 * MAX_PROCESSES as u64 };
    limit(Resource::Nproc, MAX_PROCESSES as u64 + others, None)?;
    limit(Resource::Core, 0, None)?;
    limit(Resource::Nofile, 1024, Some(4096))?;
    limit(Resource::Stack, 8 << 20, Some(u64::MAX))?;
    Ok(Keeper {
        socket,
        scratch: Scratch::new(root, setup.method)?,
        spawner: Spawner::new(root, setup.owner, rules),
        family: Family::default(),
        ipc: Ipc::new(setup.method),
        servers: Vec::new(),
    })
}

/// Sets a limit that jobs inherit, and how far they may raise it, within what we are allowed.
fn limit(resource: Resource, value: u64, ceiling: Option<u64>) -> io::Result<()> {
    let allowed = process::getrlimit(resource).maximum.unwrap_or(u64::MAX);
    let maximum = ceiling.unwrap_or(value).min(allowed);
    Ok(process::setrlimit(resource, Rlimit { current: Some(value.min(maximum)), maximum: Some(maximum) })?)
}
