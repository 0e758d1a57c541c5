//! The driver, built as a crate of its own: it calls a student's function, and runs a staff main.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::fmt::{Debug, Display};
use std::fs::File;
use std::hash::Hash;
use std::io::{Read, Write};
use std::os::unix::io::FromRawFd;
use std::process::{ExitCode, Termination};
use std::sync::Mutex;

/// Read before any of the student's code runs.
static TOKEN: Mutex<String> = Mutex::new(String::new());

/// Where the latest panic began.
static PLACE: Mutex<String> = Mutex::new(String::new());

fn receive() -> String {
    let mut text = String::new();
    // SAFETY: the sandbox opens descriptor 5 for us, and this runs once.
    let _ = unsafe { File::from_raw_fd(5) }.read_to_string(&mut text);
    text
}

fn send_and_exit(reply: &str) -> ! {
    // SAFETY: the sandbox opens descriptor 3 for us, and this runs once.
    let _ = unsafe { File::from_raw_fd(3) }.write_all(reply.as_bytes());
    std::process::exit(0)
}

/// Ends a staff main, handing back the request's token if it has succeeded.
pub fn exit(status: i32) -> ! {
    if status == 0 { send_and_exit(&TOKEN.lock().unwrap()) } else { std::process::exit(status) }
}

/// Runs a staff main.
pub fn staff<T: Termination>(main: fn() -> T) -> ExitCode {
    *TOKEN.lock().unwrap() = receive();
    let code = main().report();
    // Older compilers cannot compare exit codes.
    if format!("{code:?}") == format!("{:?}", ExitCode::SUCCESS) { exit(0) } else { code }
}

fn fail(tag: &str, message: &str) -> ! {
    let mut reply = String::new();
    tag.give(&mut reply);
    message.give(&mut reply);
    send_and_exit(&reply)
}

fn mismatch() -> ! {
    fail("missing", "")
}

/// Answers the request with the stub that it names.
pub fn serve(stubs: &[fn(&mut Input, &mut String)]) -> ExitCode {
    let mut input = Input(Box::leak(receive().into_boxed_str()));
    let (stub, _name, _in_place): (usize, &str, u8) = (input.take(), input.take(), input.take());
    input.count("l");
    let mut reply = String::new();
    "value".give(&mut reply);
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        *PLACE.lock().unwrap() = panic.location().map(|at| format!("\n  at {at}")).unwrap_or_default();
        usual(panic)
    }));
    let call = std::panic::AssertUnwindSafe(|| stubs[stub](&mut input, &mut reply));
    if let Err(cause) = std::panic::catch_unwind(call) {
        let text = cause.downcast_ref::<String>().map(String::as_str).or(cause.downcast_ref().copied());
        fail("raised", &format!("panic: {}{}", text.unwrap_or("no message"), PLACE.lock().unwrap()));
    }
    send_and_exit(&reply)
}

/// What is left of the request.
pub struct Input(&'static str);

impl Input {
    /// Reads an argument as whatever type the function declares.
    pub fn take<T: Take>(&mut self) -> T {
        T::take(self)
    }

    fn header(&mut self, tags: &str) -> &'static str {
        let (header, rest) = self.0.split_once(';').unwrap_or_else(|| mismatch());
        self.0 = rest;
        header.strip_prefix(|tag| tags.contains(tag)).unwrap_or_else(|| mismatch())
    }

    fn parse<T: std::str::FromStr>(&mut self, tags: &str) -> T {
        self.header(tags).parse().unwrap_or_else(|_| mismatch())
    }

    fn count(&mut self, tags: &str) -> usize {
        self.parse(tags)
    }
}

/// A type that an argument can have. What is borrowed is leaked, since the process serves one case.
pub trait Take {
    fn take(input: &mut Input) -> Self;
}

/// A type that a result can have.
pub trait Give {
    fn give(&self, out: &mut String);
}

fn put(out: &mut String, tag: char, header: impl Display) {
    let _ = std::fmt::Write::write_fmt(out, format_args!("{tag}{header};"));
}

macro_rules! wire {
    ($([$($generic:tt)*] $type:ty),+: take |$input:ident| $body:expr) => {$(
        impl<$($generic)*> Take for $type {
            fn take($input: &mut Input) -> Self { $body }
        }
    )+};
    ($([$($generic:tt)*] $type:ty),+: give |$value:ident, $out:ident| $body:expr) => {$(
        impl<$($generic)*> Give for $type {
            fn give(&self, $out: &mut String) { let $value = self; $body }
        }
    )+};
}

macro_rules! integers {
    ($($type:ty)+) => {
        wire!($([] $type),+: take |input| input.parse("ic"));
        wire!($([] $type),+: give |number, out| put(out, 'i', number));
    };
}
integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

wire!([] f64: take |input| match input.0.starts_with('d') {
    true => f64::from_bits(u64::from_str_radix(input.header("d"), 16).unwrap_or_default()),
    false => input.parse("i"),
});
wire!([] f64: give |real, out| put(out, 'd', format_args!("{:016x}", real.to_bits())));
wire!([] f32: take |input| input.take::<f64>() as f32);
// By its shortest decimal, so that 0.1 stays 0.1.
wire!([] f32: give |real, out| real.to_string().parse().unwrap_or(f64::NAN).give(out));

wire!([] bool: take |input| (input.0.starts_with('t'), input.header("tf")).0);
wire!([] bool: give |truth, out| put(out, if *truth { 't' } else { 'f' }, ""));
wire!([] char: take |input| char::from_u32(input.parse("c")).unwrap_or_default());
wire!([] char: give |letter, out| put(out, 'c', u32::from(*letter)));
wire!([] (): give |_unit, out| put(out, 'n', ""));

wire!([] &str: take |input| {
    let length = input.count("s");
    let text;
    (text, input.0) = input.0.split_at(length);
    text
});
wire!([] String: take |input| input.take::<&str>().into());
wire!([] &mut str: take |input| Box::leak(input.take::<&str>().into()));
wire!([] str, [] String: give |text, out| {
    put(out, 's', text.len());
    out.push_str(text)
});

wire!([T: Take] &T, [T: Take] &mut T: take |input| Box::leak(Box::new(input.take::<T>())));
wire!([T: Take] &[T], [T: Take] &mut [T]: take |input| input.take::<Vec<T>>().leak());
wire!([T: Give + ?Sized] &T, [T: Give + ?Sized] &mut T, [T: Give + ?Sized] Box<T>,
    [T: Give + ToOwned + ?Sized] std::borrow::Cow<'_, T>: give |pointer, out| T::give(pointer, out));

wire!([T: Take] Option<T>: take |input| match input.0.starts_with('n') {
    true => (input.header("n"), None).1,
    false => Some(input.take()),
});
wire!([T: Give] Option<T>: give |option, out| match option {
    Some(value) => value.give(out),
    None => ().give(out),
});
wire!([T: Give, E: Debug] Result<T, E>: give |result, out| match result {
    Ok(value) => value.give(out),
    Err(error) => fail("raised", &format!("Err({error:?})")),
});

wire!([T: Take] Vec<T>, [T: Take] VecDeque<T>: take |input| (0..input.count("lu")).map(|_| input.take::<T>()).collect());
wire!([T: Take, const N: usize] [T; N]: take |input| input.take::<Vec<T>>().try_into().unwrap_or_else(|_| mismatch()));
wire!([T: Give] [T], [T: Give] Vec<T>, [T: Give] VecDeque<T>, [T: Give, const N: usize] [T; N]:
    give |items, out| {
        put(out, 'l', items.len());
        items.iter().for_each(|item| item.give(out))
    }
);

wire!([K: Take + Ord, V: Take] BTreeMap<K, V>, [K: Take + Eq + Hash, V: Take] HashMap<K, V>:
    take |input| (0..input.count("m")).map(|_| (input.take::<K>(), input.take::<V>())).collect());
wire!([K: Give, V: Give] BTreeMap<K, V>, [K: Give, V: Give] HashMap<K, V>: give |map, out| {
    put(out, 'm', map.len());
    map.iter().for_each(|(key, value)| (key.give(out), value.give(out)).1)
});

macro_rules! tuples {
    ($($count:literal: $($type:ident $field:tt)+;)+) => {$(
        wire!([$($type: Take),+] ($($type,)+): take |input| match input.count("lu") {
            $count => ($(input.take::<$type>(),)+),
            _ => mismatch(),
        });
        wire!([$($type: Give),+] ($($type,)+): give |tuple, out| {
            put(out, 'u', $count);
            $(tuple.$field.give(out);)+
        });
    )+};
}
tuples! {
    1: A 0;
    2: A 0 B 1;
    3: A 0 B 1 C 2;
    4: A 0 B 1 C 2 D 3;
    5: A 0 B 1 C 2 D 3 E 4;
    6: A 0 B 1 C 2 D 3 E 4 F 5;
}
