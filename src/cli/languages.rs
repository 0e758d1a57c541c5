//! `runtests languages`.

use std::collections::{HashMap, HashSet};
use std::io::{ErrorKind, Write};

use super::common::{Context, Exit, Failure};
use crate::language::{Config, Tool};

#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_args: Args, context: &Context) -> Result<Exit, Failure> {
    let configs: Vec<&Config> = context.registry.list().map(|language| language.config()).collect();
    let tools: HashSet<Tool> = configs.iter().filter_map(|config| config.tool).collect();
    // Each probe starts a program, and some of those are slow to start.
    let found: HashMap<Tool, String> = std::thread::scope(|scope| {
        let probes: Vec<_> =
            tools.into_iter().map(|tool| scope.spawn(move || (tool, describe(&tool)))).collect();
        probes.into_iter().filter_map(|probe| probe.join().ok()).collect()
    });

    let mut rows = vec![["LANGUAGE".to_owned(), "ALIASES".into(), "TOOLCHAIN".into()]];
    rows.extend(configs.iter().map(|config| {
        let toolchain = config.tool.and_then(|tool| found.get(&tool)).map_or("none needed", String::as_str);
        [config.name.clone(), config.aliases.join(", "), toolchain.into()]
    }));
    let [names, aliases] = [0, 1].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    let table: String = rows.iter().map(|[a, b, c]| format!("{a:names$}  {b:aliases$}  {c}\n")).collect();
    match context.show.stdout().write_all(table.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(Exit::Success),
    }
}

fn describe(tool: &Tool) -> String {
    match tool.find(None) {
        Ok(found) => tool.version(&found).unwrap_or_else(|| found.command()),
        Err(why) => why,
    }
}
