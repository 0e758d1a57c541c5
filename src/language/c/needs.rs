//! The headers and libraries that a test `needs`.

use super::Dialect;
use super::build::Unit;
use super::link::link;
use crate::files::File;
use crate::language::Stop;
use crate::language::compiled::{Compiler, Workshop};

/// A name with a dot or a slash is a header. Any other is a library, as `-l` takes it.
pub fn check(dialect: Dialect, shop: &mut Workshop, name: &str) -> Result<(), Stop> {
    let (include, library) = match name.contains(['.', '/']) {
        true => (format!("#include <{name}>\n"), String::new()),
        false => (String::new(), format!("-l{name}")),
    };
    let about = dialect.description();
    let path = format!("runtests_needs.{}", about.extensions[0]);
    let mut shop = shop.without_student(&path, File::new(include + about.empty_program));
    let object = Unit::named(&path).compile(dialect, &mut shop);
    object.and_then(|object| link(&mut shop, &[object], &library)).map(drop)
}
