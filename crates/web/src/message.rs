//! The page's calls, and their answers.

use std::fmt::Display;

use hyper::HeaderMap;
use hyper::body::Bytes;
use serde::Serialize;

/// The most bytes in a request's body.
pub const MAX_BODY: usize = 4 << 20;

/// Why a request is not served: a status, and a sentence for the user.
#[derive(Debug)]
pub struct Refusal(pub u16, pub String);

impl Refusal {
    /// The refusal of a request that is wrong.
    pub fn bad(why: impl Display) -> Self {
        Self(400, outflank_job::spell(&why.to_string(), None))
    }
}

/// A call of the page.
pub struct Request {
    pub(crate) headers: HeaderMap,
    /// Its body.
    pub body: Bytes,
}

impl Request {
    /// The value of a header.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

/// An answer.
pub struct Response {
    pub(crate) kind: &'static str,
    pub(crate) body: Bytes,
}

impl Response {
    pub(crate) fn new(kind: &'static str, body: impl Into<Bytes>) -> Self {
        Self { kind, body: body.into() }
    }

    /// An answer in JSON.
    pub fn json(value: &impl Serialize) -> Self {
        Self::new("application/json", serde_json::to_vec(value).expect("answers are plain data"))
    }
}
