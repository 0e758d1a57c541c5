//! What student code can and cannot reach.

use std::os::unix::fs::MetadataExt;

use super::{Kernel, on, on_each_machine};
use crate::support::{dir, finish};

/// Python that goes on to pass only if `statement` is refused.
fn refused(statement: &str) -> String {
    format!(
        "import socket, signal, resource\ntry:\n  {statement}\nexcept (OSError, KeyError): pass\nelse: print('allowed')"
    )
}

#[test]
fn nothing_outside_can_be_read_changed_or_signalled() {
    on_each_machine(|machine| {
        let suite = machine.dir(&[("solution/a.py", "secret")]);
        let outside = machine.dir(&[("note", "secret")]);
        let note = outside.join("note");
        let loose = tempfile::NamedTempFile::new_in("/tmp").unwrap();
        let before = note.metadata().unwrap();
        let tcp = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let _unix = std::os::unix::net::UnixListener::bind(outside.join("socket")).unwrap();
        let mut sleeper = machine.program("sleep").arg("60").spawn().unwrap();
        let pid = sleeper.id();
        let attempts = [
            format!("open({:?})", suite.join("in/output")),
            format!("open({:?})", suite.join("solution/a.py")),
            format!("os.listdir({:?})", outside.path()),
            format!("open({note:?})"),
            format!("open({note:?}, 'a')"),
            format!("os.truncate({note:?}, 0)"),
            format!("os.open({note:?}, os.O_RDONLY | os.O_TRUNC)"),
            format!("os.chmod({note:?}, 0o777)"),
            format!("os.symlink({note:?}, 'link'); os.chmod('link', 0o777)"),
            format!("os.link({note:?}, 'link')"),
            format!("os.symlink({note:?}, os.environ['TMPDIR'] + '/link'); open('/tmp/link', 'r+')"),
            format!("open({note:?}, 'r+')"),
            format!("open({:?}, 'r+')", loose.path()),
            format!("os.remove({:?})", loose.path()),
            format!("os.utime({note:?}, (1, 1))"),
            format!("os.setxattr({note:?}, 'user.x', b'x')"),
            format!("os.remove({note:?})"),
            format!("open({:?}, 'w')", outside.join("new")),
            format!("socket.create_connection(('127.0.0.1', {}), 1)", tcp.local_addr().unwrap().port()),
            format!("socket.socket(socket.AF_UNIX).connect({:?})", outside.join("socket")),
            format!("os.kill({pid}, signal.SIGTERM)"),
            format!("open('/proc/{pid}/environ').read()"),
            format!("resource.prlimit({pid}, resource.RLIMIT_NOFILE, (1, 1))"),
            "open(f'/proc/{os.getppid()}/mem', 'wb')".into(),
            "os.environ['CANARY']".into(),
            "os.setuid(0)".into(),
        ]
        .map(|statement| refused(&statement));
        machine.check(&suite, "", &attempts.each_ref().map(|code| ("refused", code.as_str(), "passed")));

        let after = note.metadata().unwrap();
        assert_eq!((before.mode(), before.mtime(), before.len()), (after.mode(), after.mtime(), after.len()));
        assert!(sleeper.try_wait().unwrap().is_none());
        sleeper.kill().unwrap();
        sleeper.wait().unwrap();
    });
}

#[test]
fn ordinary_things_still_work() {
    let rows = [
        ("temp", "import tempfile; tempfile.TemporaryFile().write(b'x')", "passed"),
        (
            "mode",
            "os.chmod('data.txt', 0o700); assert os.stat('data.txt').st_mode & 0o777 == 0o700",
            "passed",
        ),
        ("times", "os.utime('data.txt', (5, 7)); assert os.stat('data.txt').st_mtime == 7", "passed"),
        (
            "child",
            "import subprocess; p = subprocess.Popen(['sleep', '9']); p.kill(); assert p.wait() == -9",
            "passed",
        ),
        ("own-group", "import signal; signal.signal(10, lambda *_: 0); os.kill(0, 10)", "passed"),
        ("devices", "open('/dev/stdin').read(); open('/dev/null', 'w'); open('/dev/stderr', 'w')", "passed"),
        ("event-loop", "import asyncio; asyncio.run(asyncio.sleep(0))", "passed"),
        (
            "pool",
            "import multiprocessing as m; assert m.get_context('fork').Pool(2).map(abs, [-1]) == [1]",
            "passed",
        ),
        ("tmpfile", "import ctypes; assert ctypes.CDLL(None).tmpfile()", "passed"),
        ("shared", "os.open('/dev/shm/once', os.O_RDWR | os.O_CREAT | os.O_EXCL)", "passed"),
        ("shared-again", "os.open('/dev/shm/once', os.O_RDWR | os.O_CREAT | os.O_EXCL)", "passed"),
        ("parent", "assert 'work' in os.listdir('..')", "passed"),
        ("not-root", "assert os.getuid() != 0", "passed"),
    ];
    on_each_machine(|machine| drop(machine.check(&dir(&[]), "", &rows)));
}

#[test]
fn each_case_finds_the_files_as_they_were_handed_in() {
    let fresh = "assert sorted(os.listdir()) == ['a.py', 'data.txt', 'more'] and 'new' not in os.listdir(os.environ['TMPDIR'])\n\
                 assert open('data.txt').read() == 'as handed in' and open('more/kept.txt').read() == 'kept'\n";
    let changes = [
        "open('new', 'w'); open(os.environ['TMPDIR'] + '/new', 'w')",
        "open('data.txt', 'w').write('AS HANDED IN')",
        "import mmap; f = open('data.txt', 'r+b'); m = mmap.mmap(f.fileno(), 0); m[0]; m[:2] = b'AS'",
        "os.remove('more/kept.txt'); os.rmdir('more'); os.mkdir('more')",
        "open('more/kept.txt', 'w')",
        "os.rename('more', 'moved'); os.symlink('moved', 'more')",
        "os.chmod('more', 0); os.chmod('.', 0)",
        "for _ in range(600): os.mkdir('long-name'); os.chdir('long-name')",
        "os.mkfifo('pipe')",
        "",
    ]
    .map(|change| format!("{fresh}{change}"));
    on_each_machine(|machine| {
        drop(machine.check(&dir(&[]), "", &changes.each_ref().map(|code| ("fresh", code.as_str(), "passed"))))
    });
}

#[test]
fn shared_memory_does_not_outlast_its_case() {
    let code = "import ctypes; assert ctypes.CDLL(None).shmget(7, 4096, 0o3600) >= 0";
    on(&[Kernel::Namespaces], |machine| drop(machine.check(&dir(&[]), "", &[("new", code, "passed"); 2])));
}

#[test]
fn harming_the_server_costs_only_that_case() {
    let rows = [
        ("kill", "import time; os.kill(os.getppid(), 9); time.sleep(9)", "runtime-error"),
        ("after", "", "passed"),
        ("stop", "os.kill(os.getppid(), 19)", "timeout"),
        ("after", "", "passed"),
    ];
    on(&[Kernel::Namespaces, Kernel::Landlock], |machine| {
        drop(machine.check(&dir(&[]), "(timeout 0.2)", &rows))
    });
}

#[test]
fn an_exposed_directory_is_read_only_and_leaves_the_assignment_hidden() {
    on_each_machine(|machine| {
        let course = machine.dir(&[
            ("data/table", "shared"),
            ("a1/in/t/output", "shared\n"),
            ("a1/solution/a.py", "secret"),
        ]);
        std::fs::set_permissions(course.path(), std::os::unix::fs::PermissionsExt::from_mode(0o700)).unwrap();
        course.write(
            "a1/in/options.ss",
            format!("(language python) (loadcode a.py) (expose {:?})", course.path()),
        );
        let table = course.join("data/table");
        let attempts =
            [format!("open({table:?}, 'a')"), format!("open({:?})", course.join("a1/solution/a.py"))];
        let code = format!(
            "print(open({table:?}).read())\n{}",
            attempts.map(|attempt| refused(&attempt)).join("\n")
        );
        finish(&mut machine.runtests(&[&course.join("a1"), &dir(&[("a.py", &code)])])).exits(0);
    });
}

#[test]
fn run_student_keeps_the_mark_and_the_tests_files_out_of_reach() {
    let script = |attempt: &str| {
        format!("#!/bin/sh\nrun-student sh -c '{attempt}' $$ && echo 0 >&3 || echo 100 >&3\n")
    };
    let attempts = [
        "echo 7 >&3",
        "echo 7 > /proc/$0/fd/3 && [ $0 != $$ ]",
        "cat $testdir/secret",
        "grep -q test.exe /proc/$0/cmdline && cat /proc/$0/environ && [ $0 != $$ ]",
        "kill -9 0",
    ];
    on_each_machine(|machine| {
        let suite = dir(&[("in/options.ss", "(language external)"), ("in/status/secret", "")]);
        for (index, attempt) in attempts.iter().enumerate() {
            suite.write(&format!("in/{index}/test.exe"), script(attempt));
            suite.write(&format!("in/{index}/secret"), "secret");
        }
        let status = "#!/bin/sh\n[ -f $testdir/secret ] && echo in | run-student sh -c 'grep in > made; exit 7'\n\
                      [ $? = 7 ] && [ -s made ] && echo 100 >&3\n";
        suite.write("in/status/test.exe", status);
        finish(&mut machine.runtests(&[&suite, &dir(&[("a", "")]), &"--format=json"]))
            .marks()
            .total(6.0, 6.0);
    });
}
