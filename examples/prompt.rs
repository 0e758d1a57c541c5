//! Writes a prompt for a model of your own, and reads its reply: `cargo run --example prompt`.

use runtests::library::{Adapter, Error, Example, Executor, Expected, Generate, Task, TestCase, builtin};

const REPLY: &str = "Here it is:\n```py\ndef foo(n):\n    return 2 * n  # twice\n```";

fn main() -> Result<(), Error> {
    let python = builtin().get("python").expect("it is built in");
    let adapter = Adapter::new(&*python).expect("Python has function cases");
    let mut executor = Executor::new(python.clone())?;
    let cases = [TestCase::new("foo", vec![21.into()], 42)];
    let task = Task {
        generate: Generate::Description,
        signatures: executor.signatures(&cases)?,
        assumptions: String::new(),
        examples: vec![Example { arguments: vec![1.into()], result: Expected::Value(2.into()) }],
    };
    let prompt = adapter.generate_prompt(&task, "Doubles the number.");
    println!("{}\n\n{}\n", prompt.system, prompt.user);
    for block in adapter.extract_code(REPLY) {
        let code = adapter.normalize_code(&block);
        println!("{code}\npassed: {}", executor.execute(&code, &cases)?[0].passed);
    }
    Ok(())
}
