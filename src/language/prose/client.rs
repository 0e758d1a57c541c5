//! A client for the OpenAI-compatible chat API.
//!
//! A request has only `model`, `messages` and `n`. Servers disagree on every other field: some
//! models refuse a `temperature`, and the limit on tokens has two names.

use std::net::IpAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use serde_json::{Value, json};
use ureq::http::Uri;

use super::adapter::Prompt;
use crate::{files, judge};

const KEY_VARIABLE: &str = "RUNTESTS_API_KEY";
const MAX_AT_ONCE: usize = 4;
const MAX_TRIES: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const MAX_PAUSE: Duration = Duration::from_secs(60);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_BODY: u64 = 8 << 20;
const MAX_REPLY: usize = 256 << 10;

/// After this many requests in a row get no answer at all, the server is left alone for
/// [`MAX_PAUSE`], so that a class does not wait out a timeout for each student.
const MAX_SILENCES: usize = 8;

/// A shorter key is a placeholder, such as `ollama`, that may well be a word of a reply.
const MIN_SECRET: usize = 8;

/// One reply's text, or why it has none.
pub type Choice = Result<String, String>;

pub struct Client {
    agent: ureq::Agent,
    endpoint: String,
    key: Option<String>,
    refuses_n: AtomicBool,
    traffic: Mutex<Traffic>,
    freed: Condvar,
}

#[derive(Default)]
struct Traffic {
    open: usize,
    silences: usize,
    last_silence: Option<Instant>,
}

struct Response {
    status: u16,
    retry_after: Option<Duration>,
    body: String,
}

impl Client {
    /// A client for the API whose base is `url`.
    pub fn new(url: &str) -> Result<Self, String> {
        let uri = url.parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        let Some((uri, authority)) = uri.as_ref().and_then(|uri| Some((uri, uri.authority()?))) else {
            return Err(
                "the model's URL must start with http:// or https://, as in http://localhost:11434/v1".into(),
            );
        };
        if authority.as_str().contains('@') {
            return Err(format!("the model's URL cannot hold a password; put the key in {KEY_VARIABLE}"));
        }
        let base = uri.path().trim_end_matches('/').trim_end_matches("/chat/completions");
        let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
        let endpoint =
            format!("{}://{authority}{base}/chat/completions{query}", uri.scheme_str().unwrap_or_default());

        // A redirect would send students' answers to a host that staff did not name.
        let mut config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_TIMEOUT));
        let host = authority.host().trim_matches(['[', ']']);
        if host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback()) {
            config = config.proxy(None);
        }
        let key =
            std::env::var(KEY_VARIABLE).ok().map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
        if key.as_ref().is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(format!("{KEY_VARIABLE} holds a character that no key has"));
        }
        let agent = config.build().new_agent();
        Ok(Self {
            agent,
            endpoint,
            key,
            refuses_n: false.into(),
            traffic: Mutex::default(),
            freed: Condvar::new(),
        })
    }

    /// From one to `count` replies: many servers ignore `n`. Each try may take up to `patience`.
    pub fn complete(
        &self,
        model: &str,
        prompt: &Prompt,
        count: usize,
        patience: Duration,
    ) -> Result<Vec<Choice>, String> {
        let _turn = self.wait_for_turn()?;
        let mut tries = 0;
        loop {
            let messages = json!([{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}]);
            let mut request = json!({"model": model, "messages": messages});
            let has_n = count > 1 && !self.refuses_n.load(Ordering::Relaxed);
            if has_n {
                request["n"] = count.into();
            }
            let (why, pause) = match self.post(&request, patience) {
                Ok(Response { status: 200..300, body, .. }) => return self.choices(&body, count),
                Ok(Response { status: 400 | 422 | 500, .. }) if has_n => {
                    self.refuses_n.store(true, Ordering::Relaxed);
                    continue;
                }
                Ok(Response { status, retry_after, body }) => {
                    let why = format!("the model's server answered {status}: {}", self.complaint(&body));
                    if !matches!(status, 408 | 409 | 429 | 500..) {
                        return Err(why);
                    }
                    (why, retry_after)
                }
                Err(ureq::Error::Timeout(_)) => {
                    return Err("the model's server did not answer in time".into());
                }
                Err(error) => (format!("the model's server cannot be reached: {error}"), None),
            };
            let pause = pause.unwrap_or(FIRST_PAUSE * 2u32.pow(tries));
            tries += 1;
            if tries == MAX_TRIES || pause > MAX_PAUSE {
                return Err(why);
            }
            std::thread::sleep(pause);
        }
    }

    fn traffic(&self) -> MutexGuard<'_, Traffic> {
        self.traffic.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_for_turn(&self) -> Result<Turn<'_>, String> {
        let waited = self.freed.wait_while(self.traffic(), |traffic| traffic.open >= MAX_AT_ONCE);
        let mut traffic = waited.unwrap_or_else(PoisonError::into_inner);
        if traffic.silences >= MAX_SILENCES && traffic.last_silence.is_some_and(|at| at.elapsed() < MAX_PAUSE)
        {
            return Err("the model's server cannot be reached: it has stopped answering".into());
        }
        traffic.open += 1;
        Ok(Turn(self))
    }

    fn post(&self, request: &Value, patience: Duration) -> Result<Response, ureq::Error> {
        let mut post = self.agent.post(&self.endpoint).config().timeout_global(Some(patience)).build();
        if let Some(key) = &self.key {
            post = post.header("Authorization", format!("Bearer {key}"));
        }
        let sent = post.content_type("application/json").send(request.to_string());
        let mut traffic = self.traffic();
        (traffic.silences, traffic.last_silence) =
            if sent.is_ok() { (0, None) } else { (traffic.silences + 1, Some(Instant::now())) };
        drop(traffic);
        let mut response = sent?;
        let retry_after = response.headers().get("Retry-After").and_then(|value| delay(value.to_str().ok()?));
        let body = response.body_mut().with_config().limit(MAX_BODY).read_to_vec()?;
        Ok(Response {
            status: response.status().as_u16(),
            retry_after,
            body: files::decode(&body).into_owned(),
        })
    }

    fn choices(&self, body: &str, count: usize) -> Result<Vec<Choice>, String> {
        let response: Value = serde_json::from_str(body).unwrap_or_default();
        match response["choices"].as_array().filter(|choices| !choices.is_empty()) {
            Some(choices) => Ok(choices.iter().take(count).map(|choice| self.choice(choice)).collect()),
            None => Err(format!("the model's server sent no reply: {}", self.complaint(body))),
        }
    }

    fn choice(&self, choice: &Value) -> Choice {
        let message = &choice["message"];
        if let Some(refusal) = message["refusal"].as_str().filter(|refusal| !refusal.is_empty()) {
            return Err(format!("the model refused: {}", self.complaint(refusal)));
        }
        let text: String = match &message["content"] {
            Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
            content => content.as_str().unwrap_or_default().into(),
        };
        match (choice["finish_reason"].as_str(), &self.key) {
            (Some("length" | "abort" | "error"), _) => Err("the model's reply was cut short".into()),
            (Some("content_filter"), _) => {
                Err("the model refused: its content filter stopped the reply".into())
            }
            _ if text.len() > MAX_REPLY => Err(format!("the model's reply is over {} KB", MAX_REPLY >> 10)),
            (_, Some(key)) if key.len() >= MIN_SECRET => Ok(text.replace(key, "[key]")),
            _ => Ok(text),
        }
    }

    /// What a server said was wrong. Some quote the key back.
    fn complaint(&self, body: &str) -> String {
        let json: Option<Value> = serde_json::from_str(body).ok();
        let field = |pointer| Some(json.as_ref()?.pointer(pointer)?.as_str()?.to_owned());
        let said = ["/error/message", "/error", "/message", "/detail"].into_iter().find_map(field);
        let said = said.or(json.as_ref().map(Value::to_string)).unwrap_or_else(|| body.trim().into());
        let said = self.key.as_ref().map_or(said.clone(), |key| said.replace(key, "[key]"));
        judge::clip(&said, 300).into_owned()
    }
}

/// A place among the requests that are open.
struct Turn<'a>(&'a Client);

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.traffic().open -= 1;
        self.0.freed.notify_all();
    }
}

/// `Retry-After` is seconds or a date.
fn delay(header: &str) -> Option<Duration> {
    match header.trim().parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => Some(
            httpdate::parse_http_date(header).ok()?.duration_since(SystemTime::now()).unwrap_or_default(),
        ),
    }
}
