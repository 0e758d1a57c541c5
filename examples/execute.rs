//! Runs the same cases on a function in two languages: `cargo run --example execute`.

use runtests::library::{Error, Executor, TestCase, Type, builtin};

const PYTHON: &str = "def total(xs):\n    return sum(xs)\n";
const C: &str = "int total(int *xs, int n) { int sum = 0; while (n-- > 1) sum += xs[n]; return sum; }";

fn main() -> Result<(), Error> {
    let case = |items: Vec<i32>, sum: i32| {
        TestCase::new("total", vec![items.into()], sum).typed(vec![Type::list(Type::Int)], Type::Int)
    };
    let cases = [case(vec![], 0), case(vec![1, 2, 3], 6)];
    let registry = builtin();
    for (name, code) in [("python", PYTHON), ("c", C)] {
        let mut executor = Executor::new(registry.get(name).expect("it is built in"))?;
        for result in executor.execute(code, &cases)? {
            println!("{name}: {}", result.error.as_deref().unwrap_or("passed"));
        }
    }
    Ok(())
}
