//! Standard headers: supplying those that a bare function lacks, and precompiling the usual ones.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::{Dialect, build, outline};
use crate::language::cache;
use crate::language::compiled::{Source, Workshop};

const C_HEADERS: &[&str] = &[
    "assert.h",
    "ctype.h",
    "float.h",
    "limits.h",
    "math.h",
    "stdbool.h",
    "stddef.h",
    "stdint.h",
    "stdio.h",
    "stdlib.h",
    "string.h",
];

/// What a bare C++ function may use.
pub const CPP_HEADERS: &[&str] = &[
    "algorithm",
    "array",
    "cassert",
    "cctype",
    "climits",
    "cmath",
    "cstdint",
    "cstdio",
    "cstdlib",
    "cstring",
    "deque",
    "functional",
    "iomanip",
    "iostream",
    "limits",
    "list",
    "map",
    "memory",
    "numeric",
    "optional",
    "queue",
    "set",
    "sstream",
    "stack",
    "stdexcept",
    "string",
    "tuple",
    "unordered_map",
    "unordered_set",
    "utility",
    "vector",
];

/// What is precompiled, most first. A file gets a set only if it includes all of it anyway, so it means
/// just what it would without. They are few because each takes a second to make and tens of megabytes.
const PRECOMPILED: &[&[&str]] = &[
    &["bits/stdc++.h"],
    CPP_HEADERS,
    &["algorithm", "iostream", "vector"],
    &["iostream", "vector"],
    &["iostream"],
    &["string", "vector"],
];

pub fn includes(headers: &[&str]) -> String {
    headers.iter().map(|header| format!("#include <{header}>\n")).collect()
}

/// C's usual headers, less whatever these files define for themselves, such as `bool` or `round`.
pub fn for_c<'s>(sources: impl Iterator<Item = &'s Source>) -> String {
    let mut own = BTreeSet::new();
    for source in sources {
        let words = outline::words_outside(source, &["compound_statement", "parameter_list"]);
        for (word, field) in words {
            let is_made = |kind| matches!(kind, "enumerator" | "preproc_def" | "preproc_function_def");
            let is_named =
                field == Some("name") && word.parent().is_some_and(|parent| is_made(parent.kind()));
            own.extend((is_named || field == Some("declarator")).then(|| source.of(word)));
        }
    }
    let (mut before, mut after) = (String::new(), String::new());
    for name in own.into_iter().filter(|name| name.starts_with(char::is_alphabetic)) {
        _ = writeln!(before, "#undef {name}\n#define {name} runtests_hidden_{name}");
        _ = writeln!(after, "#undef {name}");
    }
    format!("#pragma GCC system_header\n{before}{}{after}", includes(C_HEADERS))
}

/// The system headers that a file includes before anything that could change their meaning.
pub fn leading(source: &Source) -> Vec<&str> {
    let mut headers = Vec::new();
    for node in source.top() {
        let path = source.field(node, "path").strip_prefix('<').and_then(|path| path.strip_suffix('>'));
        match path {
            Some(header) => headers.push(header),
            None if node.kind() == "using_declaration" => {}
            None => break,
        }
    }
    headers
}

/// Arguments that load as many of `headers` as have a precompiled form. There may be none.
pub fn precompiled(dialect: Dialect, shop: &mut Workshop, headers: &[&str]) -> Vec<String> {
    // Clang refuses a precompiled header that has been moved.
    let usable = PRECOMPILED.iter().find(|set| set.iter().all(|header| headers.contains(header)));
    let Some(set) = usable.filter(|_| dialect == Dialect::Cpp && !build::is_clang(shop) && cache::persists())
    else {
        return Vec::new();
    };
    let mut flags = build::compile_flags(shop);
    // GCC itself passes over a precompiled header that a -D would have changed.
    flags.retain(|flag| {
        flag == "-D" || !["-W", "-pedantic", "-D"].iter().any(|start| flag.starts_with(start))
    });
    // Any other flag may name a file, or change where headers are found.
    let plain = ["-std=", "-O", "-g", "-f", "-m", "-pthread"];
    if !flags.iter().all(|flag| plain.iter().any(|start| flag.starts_with(start))) {
        return Vec::new();
    }
    let mut command = shop.command(&["-x", "c++-header", "runtests_std.hpp"]);
    command.extend(build::defaults(dialect, shop).into_iter().chain(flags));
    // If it cannot be made, the build that follows is only slower, and says what is wrong.
    let built = shop.prebuilt("cpp-headers", &[("runtests_std.hpp", &includes(set))], vec![command]);
    built.map_or(Vec::new(), |built| vec!["-include".into(), built.path("runtests_std.hpp")])
}
