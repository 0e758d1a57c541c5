//! A stand-in for a model's server, on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

/// A status with any headers after it, and a body.
pub type Response = (&'static str, Value);

#[derive(Clone)]
pub struct Request {
    pub head: String,
    pub body: Value,
}

impl Request {
    /// The text of all its messages.
    pub fn prompt(&self) -> String {
        self.body["messages"]
            .as_array()
            .unwrap()
            .iter()
            .map(|message| message["content"].as_str().unwrap())
            .collect()
    }
}

pub struct StandIn {
    pub url: String,
    seen: Arc<Mutex<Vec<Request>>>,
}

pub fn says(replies: &[&str]) -> Response {
    let choice = |reply| json!({"finish_reason": "stop", "message": {"role": "assistant", "content": reply}});
    ("200 OK", json!({"choices": replies.iter().map(choice).collect::<Vec<_>>()}))
}

impl StandIn {
    /// `respond` is given each request, and how many came before it.
    pub fn new(respond: impl Fn(&Request, usize) -> Response + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server =
            Self { url: format!("http://{}/v1", listener.local_addr().unwrap()), seen: Arc::default() };
        let seen = server.seen.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let request = read(&stream);
                let (status, body) = respond(&request, seen.lock().unwrap().len());
                seen.lock().unwrap().push(request);
                let body = body.to_string();
                let length = body.len();
                write!(
                    stream,
                    "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}"
                )
                .unwrap();
            }
        });
        server
    }

    pub fn seen(&self) -> Vec<Request> {
        self.seen.lock().unwrap().clone()
    }
}

fn read(stream: &TcpStream) -> Request {
    let mut reader = BufReader::new(stream);
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") && reader.read_line(&mut head).unwrap() > 0 {}
    let length =
        head.to_lowercase().lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    Request { head, body: serde_json::from_reader(reader.take(length.unwrap())).unwrap() }
}
