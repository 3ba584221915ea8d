//! As much HTTP as one browser needs: a bounded request and its answer on each connection.

use std::fmt::Display;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use serde::Serialize;

/// The most bytes in a request's body.
pub const MAX_BODY: usize = 4 << 20;
/// The most before it. All programs on `localhost` share their cookies, which can be long.
const MAX_HEAD: usize = 64 << 10;
const MAX_HEADERS: usize = 100;
/// The time in which a whole request must arrive.
const PATIENCE: Duration = Duration::from_secs(10);

/// Nothing runs, loads or frames the page but the server's own files.
const POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Why a request is not served: a status, and a sentence for the user.
#[derive(Debug)]
pub struct Refusal(pub u16, pub String);

impl Refusal {
    pub fn bad(why: impl Display) -> Self {
        Self(400, why.to_string())
    }
}

pub struct Request {
    pub method: String,
    pub path: String,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

/// Appends the next bytes, unless they are late or the connection has ended.
fn receive(stream: &mut TcpStream, bytes: &mut Vec<u8>, deadline: Instant) -> Option<()> {
    let mut piece = [0; 16 << 10];
    stream.set_read_timeout(Some(deadline.checked_duration_since(Instant::now())?)).ok()?;
    let length = stream.read(&mut piece).ok().filter(|&length| length > 0)?;
    bytes.extend(&piece[..length]);
    Some(())
}

impl Request {
    /// The request, unless it never arrives in full: browsers open connections ahead of need.
    pub fn read(stream: &mut TcpStream) -> Result<Option<Self>, Refusal> {
        let (deadline, mut bytes) = (Instant::now() + PATIENCE, Vec::new());
        let mut request = loop {
            if receive(stream, &mut bytes, deadline).is_none() {
                return Ok(None);
            }
            if let Some(request) = Self::parse(&bytes)? {
                break request;
            }
            if bytes.len() > MAX_HEAD {
                return Err(Refusal(431, "the request's headers are too long".into()));
            }
        };
        let length = request.length()?;
        while request.body.len() < length {
            if receive(stream, &mut request.body, deadline).is_none() {
                return Ok(None);
            }
        }
        request.body.truncate(length);
        Ok(Some(request))
    }

    fn parse(bytes: &[u8]) -> Result<Option<Self>, Refusal> {
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut head = httparse::Request::new(&mut headers);
        let httparse::Status::Complete(length) = head.parse(bytes).map_err(Refusal::bad)? else {
            return Ok(None);
        };
        let header = |header: &httparse::Header| {
            (header.name.to_ascii_lowercase(), String::from_utf8_lossy(header.value).into_owned())
        };
        Ok(Some(Self {
            method: head.method.unwrap_or_default().to_owned(),
            path: head.path.and_then(|path| path.split('?').next()).unwrap_or_default().to_owned(),
            headers: head.headers.iter().map(header).collect(),
            body: bytes[length..].to_vec(),
        }))
    }

    /// The value of a header, whose name is given in lower case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|header| header.0 == name).map(|header| header.1.as_str())
    }

    fn length(&self) -> Result<usize, Refusal> {
        if self.header("transfer-encoding").is_some() {
            return Err(Refusal(411, "a request must state its length".into()));
        }
        match self.header("content-length").map_or(Ok(0), str::parse) {
            Ok(length @ ..=MAX_BODY) => Ok(length),
            Ok(_) => Err(Refusal(413, format!("a request may have up to {} MB", MAX_BODY >> 20))),
            Err(_) => Err(Refusal::bad("the request's length is not a number")),
        }
    }
}

pub struct Response {
    status: u16,
    kind: &'static str,
    body: Vec<u8>,
}

impl Response {
    pub fn new(kind: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self { status: 200, kind, body: body.into() }
    }

    pub fn json(value: &impl Serialize) -> Self {
        Self::new("application/json", serde_json::to_vec(value).expect("answers are plain data"))
    }

    pub fn send(self, mut stream: TcpStream) -> io::Result<()> {
        let Self { status, kind, body } = self;
        let head = format!(
            "HTTP/1.1 {status} {}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\n\
             Content-Security-Policy: {POLICY}\r\nX-Content-Type-Options: nosniff\r\n\
             Cache-Control: no-store\r\nConnection: close\r\n\r\n",
            if status == 200 { "OK" } else { "Refused" },
            body.len()
        );
        stream.set_write_timeout(Some(PATIENCE))?;
        stream.write_all(&[head.into_bytes(), body].concat())?;
        stream.shutdown(Shutdown::Write)?;
        // Closing on bytes that were refused unread would reset the connection, answer and all.
        let deadline = Instant::now() + Duration::from_secs(1);
        while receive(&mut stream, &mut Vec::new(), deadline).is_some() {}
        Ok(())
    }
}

impl From<Refusal> for Response {
    fn from(Refusal(status, why): Refusal) -> Self {
        Self { status, ..Self::new("text/plain; charset=utf-8", why) }
    }
}
