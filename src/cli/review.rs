//! `runtests review RESULTS`: asks a person for each mark that the machine could not give.

use std::io::{self, BufRead, IsTerminal};
use std::path::PathBuf;

use super::class::{exit, tell, text, waiting};
use super::common::{Context, Exit, Failure};
use crate::class::review::{Group, Review, has_output, parse_answer};
use crate::class::{count, some_of};
use crate::record::{HandMark, Status};
use crate::report::{Destination, harmless, harmless_line};
use crate::{files, judge, mark};

const MAX_NAMES: usize = 12;
const MAX_FILES: usize = 20;
const MAX_FILE_BYTES: usize = 20_000;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A results folder of `runtests class`
    results: PathBuf,
}

enum Answer {
    Mark(HandMark),
    Skip,
    Quit,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let mut review = Review::open(&args.results)?;
    let groups = review.groups()?;
    if groups.is_empty() {
        tell("nothing is waiting for a person");
    }
    for (index, group) in groups.iter().enumerate() {
        say(&format!("\n[{}/{}] {}", index + 1, groups.len(), describe(&review, group)?))?;
        match ask(&review, group)? {
            Answer::Mark(mark) => review.answer(group, &mark)?,
            Answer::Skip => {}
            Answer::Quit => break,
        }
    }
    let summary = review.finish(&waiting)?;
    say(&format!("\n{}", text(&summary, context.show.verbosity().unwrap_or(1))))?;
    Ok(exit(&summary))
}

fn say(text: &str) -> io::Result<()> {
    Destination::Stdout.write(text.as_bytes())
}

fn describe(review: &Review, group: &Group) -> Result<String, Failure> {
    let Group { test, students, earlier } = group;
    let title = format!("{}  {}", test.id, test.desc);
    let mut text = format!("{} (worth {})\n", harmless_line(title.trim_end()), mark::show(&test.value));
    text +=
        &format!("{}: {}\n", count(students.len(), "student"), harmless_line(&some_of(students, MAX_NAMES)));
    if let Some(HandMark { percent, comment }) = earlier {
        text += &format!(
            "the submission changed after it was given {}% {}\n",
            mark::show(percent),
            harmless_line(comment)
        );
    }
    let result = review.result(group)?;
    for case in &result.cases {
        if result.cases.len() > 1 || case.status != Status::Deferred {
            text += &format!(
                "case {}: {}\n",
                harmless_line(&case.name),
                format!("{:?}", case.status).to_lowercase()
            );
        }
        let call = case.call.as_deref().unwrap_or_default();
        let parts = [
            ("note", &*case.message),
            ("call", call),
            ("input", &case.input),
            ("output", &case.stdout),
            ("stderr", &case.stderr),
        ];
        let is_shown = |part: &&str| !part.is_empty() && (case.status != Status::Passed || earlier.is_some());
        text.extend(
            parts.into_iter().filter(|(_, part)| is_shown(part)).map(|(label, part)| block(label, part)),
        );
    }
    if !has_output(&result) {
        text += &student_files(review, group);
    }
    Ok(text)
}

fn student_files(review: &Review, group: &Group) -> String {
    let Some(submission) = review.submission(group) else {
        return "the student's files have moved or changed since they were marked\n".into();
    };
    let all = &submission.tree.files;
    let shown = all.iter().take(MAX_FILES).map(|(path, file)| {
        let content = files::decode(&file.bytes);
        let content =
            if content.contains('\0') { "(not text)".into() } else { judge::clip(&content, MAX_FILE_BYTES) };
        block(&format!("file {}", path.display()), &content)
    });
    shown.chain((all.len() > MAX_FILES).then(|| format!("and {} more\n", all.len() - MAX_FILES))).collect()
}

/// Text behind a margin, so that a student's output cannot pass for our own lines.
fn block(label: &str, text: &str) -> String {
    let lines = text.lines().map(|line| format!("  | {}\n", harmless(line)));
    [format!("{}:\n", harmless_line(label))].into_iter().chain(lines).collect()
}

fn ask(review: &Review, group: &Group) -> io::Result<Answer> {
    let keep = if group.earlier.is_some() { "k keep, " } else { "" };
    loop {
        say(&format!("percent and comment ({keep}f files, s skip, q quit)> "))?;
        let mut line = Vec::new();
        if io::stdin().lock().read_until(b'\n', &mut line)? == 0 {
            return Ok(Answer::Quit);
        }
        if !io::stdin().is_terminal() {
            say("\n")?;
        }
        let line = files::decode(&line);
        match (&*line.trim().to_lowercase(), &group.earlier) {
            ("q" | "quit", _) => return Ok(Answer::Quit),
            ("s" | "skip", _) => return Ok(Answer::Skip),
            ("k" | "keep", Some(earlier)) => return Ok(Answer::Mark(earlier.clone())),
            ("f" | "files", _) => say(&student_files(review, group))?,
            ("", _) => {}
            _ => match parse_answer(&line) {
                Ok(mark) => return Ok(Answer::Mark(mark)),
                Err(problem) => tell(&problem),
            },
        }
    }
}
