//! Whether a build's cases may share a JVM.
//!
//! A fresh class loader renews the student's own static fields, and the runner renews the three
//! standard streams. Nothing can renew the rest of a JVM, so code that can reach any of it gets a
//! JVM for each case. Code reaches only what its class files name, and the lists here say what is
//! known to be harmless. Leaving something out costs time, and never a mark.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::class::{Class, Member};

/// Packages whose classes are harmless, but for [`SHARED`].
const PACKAGES: [&str; 14] = [
    "java/lang",
    "java/io",
    "java/math",
    "java/nio/charset",
    "java/text",
    "java/time",
    "java/util",
    "java/util/concurrent/atomic",
    "java/util/function",
    "java/util/regex",
    "java/util/stream",
    "org/hamcrest",
    "org/junit/function",
    "org/junit/jupiter/api/function",
];

/// Harmless classes of other packages.
const CLASSES: [&str; 15] = [
    "java/lang/invoke/LambdaMetafactory",
    "java/lang/invoke/MethodHandles",
    "java/lang/invoke/MethodHandles$Lookup",
    "java/lang/invoke/StringConcatFactory",
    "java/lang/runtime/ObjectMethods",
    "java/lang/runtime/SwitchBootstraps",
    "java/util/concurrent/TimeUnit",
    "junit/framework/Assert",
    "junit/framework/TestCase",
    "org/junit/Assert",
    "org/junit/jupiter/api/Assertions",
    "org/junit/jupiter/api/DynamicTest",
    "org/junit/jupiter/params/provider/Arguments",
    "org/junit/runners/Parameterized",
    "org/junit/runners/Parameterized$Parameters",
];

/// The starts of the names in [`PACKAGES`] that lead to state of the JVM or of the process.
const SHARED: [&str; 20] = [
    "java/io/Console",
    "java/io/File",
    "java/io/Object",
    "java/io/Piped",
    "java/io/RandomAccessFile",
    "java/lang/ClassLoader",
    "java/lang/ClassValue",
    "java/lang/IO",
    "java/lang/InheritableThreadLocal",
    "java/lang/Module",
    "java/lang/Process",
    "java/lang/RuntimePermission",
    "java/lang/SecurityManager",
    "java/lang/StackWalker",
    "java/lang/Thread",
    "java/util/IdentityHashMap",
    "java/util/ResourceBundle",
    "java/util/ServiceLoader",
    "java/util/Timer",
    "java/util/WeakHashMap",
];

/// Classes of which only these members are harmless.
const PARTLY: [(&str, &[&str]); 5] = [
    (
        "java/lang/System",
        &[
            "in",
            "out",
            "err",
            "setIn",
            "setOut",
            "setErr",
            "arraycopy",
            "currentTimeMillis",
            "nanoTime",
            "exit",
            "getenv",
            "getProperty",
            "lineSeparator",
        ],
    ),
    ("java/lang/Class", &["desiredAssertionStatus", "getName", "getSimpleName", "isInstance", "cast"]),
    ("java/lang/Runtime", &[]),
    ("java/lang/invoke/MethodHandles", &[]),
    ("java/lang/invoke/MethodHandles$Lookup", &[]),
];

/// The key of a set or a map as it is declared, or a hash table made with no types at all.
static KEYS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\b(?:Hash)?(?:Set|Map|table)\s*<\s*([^\s,>]+)|(new)\s+Hash\w+\s*\(")
        .expect("a fixed pattern")
});

/// Whether the code may hash objects of its own. Their order in a table would follow their
/// identity hashes, which come from a sequence that earlier cases have advanced.
fn hashes_objects(members: &[&Member], sources: &[&str], own: &HashSet<String>) -> bool {
    let plain = ["String", "Integer", "Long", "Double", "Character", "Boolean"];
    let mut keys =
        sources.iter().flat_map(|text| KEYS.captures_iter(text)).map(|found| found.extract::<1>().1[0]);
    let collects = |member: &&Member| ["toSet", "toMap", "groupingBy"].contains(&member.name.as_str());
    members.iter().any(|member| member.name == "<init>" && own.contains(&member.owner))
        && (members.iter().any(collects) || keys.any(|key| !plain.contains(&key)))
}

/// `own` holds the names of `classes`, with slashes, and `sources` their text.
pub fn is_contained(classes: &[&Class], sources: &[&str], own: &HashSet<String>) -> bool {
    let members: Vec<_> = classes.iter().flat_map(|class| &class.members).collect();
    !hashes_objects(&members, sources, own)
        && members.into_iter().all(is_harmless_member)
        && classes.iter().all(|class| {
            !class.methods.iter().any(|name| name == "finalize")
                && class.classes.iter().all(|name| own.contains(name) || is_harmless_class(name))
        })
}

fn is_harmless_class(name: &str) -> bool {
    let package = name.rsplit_once('/').map_or("", |(package, _)| package);
    let is_shared = SHARED.iter().any(|start| name.starts_with(start)) && !name.ends_with("Exception");
    CLASSES.contains(&name) || (PACKAGES.contains(&package) && !is_shared)
}

fn is_harmless_member(member: &Member) -> bool {
    let Member { owner, name, descriptor } = member;
    if let Some((_, harmless)) = PARTLY.iter().find(|(class, _)| class == owner) {
        return harmless.contains(&name.as_str());
    }
    // Given a name, these open a file, whose descriptor would outlast the case.
    let opens = ["java/io/PrintStream", "java/io/PrintWriter", "java/util/Formatter"]
        .contains(&owner.as_str())
        && name == "<init>"
        && descriptor.starts_with("(Ljava/lang/String;");
    // Parallel work runs on the JVM's common pool of threads.
    let pooled = name.starts_with("parallel") || owner == "java/util/stream/StreamSupport";
    !opens && !pooled && name != "setDefault"
}
