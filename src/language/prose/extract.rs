//! Finding the code in a model's reply.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::adapter::Adapter;
use super::outline::{Outline, mentions};

/// How many lines of chatter, at each end of unfenced code, are searched past.
const CHATTER: usize = 3;

/// One fenced block.
pub struct Fenced {
    tag: String,
    pub code: String,
    closed: bool,
}

/// A reply with plain line ends, less a reasoning model's thoughts, which hold drafts.
pub fn final_text(reply: &str) -> String {
    let reply = reply.replace("\r\n", "\n");
    let answer = reply.split_once("</think>\n").map(|(_, answer)| answer);
    let leading = || reply.trim_start().strip_prefix("<think>")?.split_once("</think>").map(|(_, rest)| rest);
    answer.or_else(leading).unwrap_or(&reply).into()
}

/// Every fenced block of `text`.
pub fn fenced(text: &str) -> Vec<Fenced> {
    let text: String = text.lines().map(detach_fence).collect();
    let mut blocks: Vec<Fenced> = Vec::new();
    let mut inside = false;
    for (event, range) in Parser::new(&text).into_offset_iter() {
        match (event, blocks.last_mut()) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _) => {
                let last = text[range].trim_end().rsplit_once('\n').map(|(_, last)| last);
                let closed = last.is_some_and(|last| last.ends_with("```") || last.ends_with("~~~"));
                let tag = info.split([' ', ',']).next().unwrap_or_default().to_lowercase();
                blocks.push(Fenced { tag, code: String::new(), closed });
                inside = true;
            }
            (Event::Text(code), Some(block)) if inside => block.code += &code,
            (Event::End(TagEnd::CodeBlock), _) => inside = false,
            _ => {}
        }
    }
    blocks
}

/// Models often put a fence at the end of another line, where Markdown would not see it.
fn detach_fence(line: &str) -> String {
    match line.trim_end().rsplit_once("```") {
        Some((before, tag))
            if before.contains(char::is_alphanumeric)
                && !before.contains("```")
                && tag.chars().all(|character| character.is_alphanumeric() || character == '+') =>
        {
            format!("{before}\n```{tag}\n")
        }
        _ => format!("{line}\n"),
    }
}

/// The reply's blocks in the adapter's language; or else in any; or else its unfenced code.
pub fn blocks(adapter: &Adapter, reply: &str) -> Vec<String> {
    let text = final_text(reply);
    let mut blocks = fenced(&text);
    if blocks.is_empty() {
        return unfenced(adapter, &text);
    }
    let config = adapter.language.config();
    let is_own = |block: &Fenced| {
        let mut names = config.aliases.iter().chain([&config.name, &config.extension]);
        block.tag.is_empty() || names.any(|name| *name == block.tag)
    };
    if blocks.iter().any(|block| is_own(block) && !block.tag.is_empty()) {
        blocks.retain(is_own);
    }
    blocks.retain(|block| block.closed && !block.code.trim().is_empty());
    blocks.into_iter().map(|block| textwrap::dedent(&block.code)).collect()
}

/// The stretches between sentences that parse, and that define or import something.
pub fn unfenced(adapter: &Adapter, text: &str) -> Vec<String> {
    let is_code = |code: &String| {
        let outline = Outline::of(adapter.grammar, code);
        adapter.grammar.is_none() || (outline.parses && (outline.imports || !outline.names.is_empty()))
    };
    // A docstring or a comment may hold sentences, so the whole is tried first.
    let lines: Vec<_> = text.lines().collect();
    let whole = textwrap::dedent(text);
    if !lines
        .iter()
        .find(|line| !line.trim().is_empty())
        .into_iter()
        .chain(lines.last())
        .any(|line| is_sentence(line))
        && is_code(&whole)
    {
        return vec![whole];
    }
    let trimmed = |lines: &[&str]| {
        let cuts = (0..=CHATTER).flat_map(|start| (0..=CHATTER).map(move |end| (start, end)));
        cuts.filter_map(|(start, end)| lines.get(start..lines.len().checked_sub(end)?))
            .map(|kept| textwrap::dedent(kept.join("\n").trim_matches('`')))
            .find(|code| !code.trim().is_empty() && is_code(code))
    };
    lines.split(|line| is_sentence(line)).filter_map(trimmed).collect()
}

fn is_sentence(line: &str) -> bool {
    let line = line.trim_end();
    let looks_like_code = line.ends_with(['{', '}', ';', ',', '(', ')']) || line.contains('=');
    line.starts_with(char::is_uppercase) && (line.ends_with(['.', ':', '!', '?']) || !looks_like_code)
}

/// The program in a reply: the first block that defines one of `names`, with the blocks that it needs.
/// The error says what is wrong with the reply.
pub fn program(adapter: &Adapter, reply: &str, names: &[&str]) -> Result<String, &'static str> {
    let blocks = blocks(adapter, reply);
    let outlines: Vec<_> = blocks.iter().map(|block| Outline::of(adapter.grammar, block)).collect();
    let defining = outlines.iter().position(|outline| names.iter().any(|name| outline.defines(name)));
    let is_cut = fenced(&final_text(reply)).iter().any(|block| !block.closed);
    let mentioning =
        || blocks.iter().position(|block| !is_cut && names.iter().any(|name| mentions(block, name)));
    let Some(main) = defining.or_else(mentioning) else {
        return Err(if is_cut { "was cut short" } else { "has no code for the function" });
    };

    let mut chosen = vec![main];
    let is_needed = |at: &usize, chosen: &[usize]| {
        let outline = &outlines[*at];
        let defined = |name: &String| chosen.iter().any(|other| outlines[*other].defines(name));
        let used = |name: &String| {
            names.contains(&name.as_str()) || chosen.iter().any(|other| mentions(&blocks[*other], name))
        };
        // A block that calls the function and defines something on the way is a demonstration.
        let demonstrates = names.iter().any(|name| mentions(&blocks[*at], name) && !outline.defines(name));
        let only_imports = outline.imports && outline.names.is_empty() && *at < main;
        !chosen.contains(at)
            && outline.parses
            && !outline.names.iter().any(defined)
            && (only_imports || outline.names.iter().any(used))
            && !(demonstrates && *at > main)
    };
    while let Some(at) = (0..blocks.len()).find(|at| is_needed(at, &chosen)) {
        chosen.push(at);
    }
    chosen.sort_unstable();
    let parts: Vec<_> = chosen.into_iter().map(|at| blocks[at].as_str()).collect();
    Ok(adapter.normalize_code(&parts.join("\n")))
}
