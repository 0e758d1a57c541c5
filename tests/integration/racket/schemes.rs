//! The two examples that need Racket, as `init` writes them, under each means of confinement.

use crate::sandbox::{Kernel, on};
use crate::support::{finish, have};

#[test]
fn a_first_try_earns_the_same_however_it_is_confined() {
    if !have("racket") {
        return;
    }
    on(&[Kernel::Namespaces, Kernel::Landlock], |machine| {
        for (language, total) in [("scheme/beginner", "5.5/10"), ("custom", "3.75/8")] {
            let course = machine.dir(&[]);
            finish(&mut machine.runtests(&[&"init", &course, &"--language", &language])).exits(0);
            let first_try = course.join("variants/first-try");
            finish(&mut machine.runtests(&[&course, &first_try, &"-j1"])).exits(1).says(&[total]);
        }
    });
}
