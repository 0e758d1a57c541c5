//! Whether a build's cases may share a JVM.
//!
//! A fresh class loader renews the student's own static fields, and the runner renews the three
//! standard streams. Nothing can renew the rest of a JVM, so code that can reach any of it gets a
//! JVM for each case. Code reaches only what its class files name, and the lists here say what is
//! known to be harmless. Leaving something out costs time, and never a mark.

use std::collections::HashSet;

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

/// `own` holds the names of `classes`, with slashes.
pub fn is_contained(classes: &[&Class], own: &HashSet<String>) -> bool {
    let members = || classes.iter().flat_map(|class| &class.members);
    // The order of objects in a hash table follows their identity hashes, which come from a
    // sequence that earlier cases have advanced.
    let makes_objects = members().any(|member| member.name == "<init>" && own.contains(&member.owner));
    let hashes = members().any(|member| {
        member.owner.contains("Hash")
            || ["hashCode", "hash", "toSet", "toMap", "groupingBy"].contains(&member.name.as_str())
            || ["java/util/Set", "java/util/Map"].contains(&member.owner.as_str())
    });
    !(makes_objects && hashes)
        && members().all(is_harmless_member)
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
