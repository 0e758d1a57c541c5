//! Getting usable replies to a prompt: those that are kept, and then new ones.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::adapter::Prompt;
use super::client::Client;
use super::store::Store;
use crate::judge;
use crate::language::{Run, Stop};
use crate::record::Reason;

/// A request may take this many times `build-timeout`, as a build may in elapsed time.
const ELAPSED_FACTOR: f64 = 3.0;

/// What one submission has had in reply to one prompt.
#[derive(Default)]
struct Replies {
    usable: Vec<String>,
    /// Why there are no more. It is remembered so that a question's other leaves do not ask again.
    failure: Option<String>,
}

/// `count` replies, each as `read` understands it. `read`'s error completes "the model's reply ...".
/// Such a reply is our error, and is not kept, so that the next run asks again.
pub fn ask<T>(
    run: &Run,
    prompt: &Prompt,
    count: usize,
    read: impl Fn(&str) -> Result<T, &'static str>,
) -> Result<Vec<T>, Stop> {
    let understand = |reply: &str| {
        read(reply).map_err(|why| format!("the model's reply {why}\n{}", judge::clip(reply.trim(), 1000)))
    };
    let slot = run.attempt.memo.get(prompt, Arc::<Mutex<Replies>>::default);
    let mut replies = slot.lock().unwrap_or_else(PoisonError::into_inner);
    while replies.usable.len() < count && replies.failure.is_none() {
        let check = |reply: &str| understand(reply).map(drop);
        replies.failure = fetch(run, prompt, count, &check, &mut replies.usable).err();
    }
    let understood = match replies.usable.get(..count) {
        Some(usable) => usable.iter().map(|reply| understand(reply)).collect(),
        None => Err(replies.failure.clone().unwrap_or_default()),
    };
    understood.map_err(|why| Stop::new(Reason::System, why))
}

/// Adds at least one reply to `usable`, or says why it cannot.
fn fetch(
    run: &Run,
    prompt: &Prompt,
    count: usize,
    check: &dyn Fn(&str) -> Result<(), String>,
    usable: &mut Vec<String>,
) -> Result<(), String> {
    let assignment = &run.state.assignment;
    let store = Store::new(assignment, prompt);
    if let Some(kept) = store.get(usable.len())? {
        usable.push(kept);
        return Ok(());
    }
    let (Some(model), Some(url)) = (&assignment.config.model, &assignment.config.model_url) else {
        return Err(
            "no model is named, and no reply to this answer is kept\nname one with (model NAME) and \
                    (model-url URL) in config.ss, or with --model and --model-url"
                .into(),
        );
    };
    let client = run.shared.get(url, || Client::new(url).map(Arc::new))?;
    let patience = Duration::from_secs_f64(run.settings().build_timeout * ELAPSED_FACTOR);
    let mut failure = Ok(());
    for choice in client.complete(model, prompt, count - usable.len(), patience)? {
        match choice.and_then(|reply| check(&reply).map(|()| reply)) {
            Ok(reply) => usable.push(store.put(usable.len(), model, reply)?),
            Err(why) => failure = Err(why),
        }
    }
    failure
}
