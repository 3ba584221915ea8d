//! The page of `outflank serve`, and the server behind it.
//!
//! The page holds the game and knows no rules: each request says which game it is about, and each
//! answer says what to draw. The server keeps only caches, and writes no file.

mod api;
mod guard;
mod http;
mod levels;
mod minds;
mod page;
mod runs;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use outflank_engine::Searcher;
use outflank_eval::Weights;
use outflank_rules::Rules;

use crate::api::Api;
use crate::http::{Refusal, Request};

/// More connections at once than this wait their turn.
const MOST_CONNECTIONS: usize = 32;

/// What the page offers.
pub struct Options {
    /// The game that it opens with.
    pub game: Rules,
    /// The weights for the games that they serve, and the limits of all analysis.
    pub engine: Searcher,
    /// The weights for any other game.
    pub shipped: fn(&Rules) -> Arc<Weights>,
    /// Run folders, and folders of run folders. Nothing else is read.
    pub folders: Vec<PathBuf>,
}

/// A server that listens on loopback.
pub struct Server {
    listener: TcpListener,
    api: Arc<Api>,
}

impl Server {
    /// Listens on a port; 0 takes any that is free.
    pub fn bind(port: u16, options: Options) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        Ok(Self { listener, api: Arc::new(Api::new(options)) })
    }

    /// Where it listens.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Answers requests for ever, each on a thread of its own.
    pub fn run(self) -> ! {
        loop {
            let has_room = Arc::strong_count(&self.api) <= MOST_CONNECTIONS;
            let started =
                has_room.then(|| self.listener.accept().ok()).flatten().and_then(|(stream, _)| {
                    let api = self.api.clone();
                    std::thread::Builder::new().spawn(move || converse(stream, &api)).ok()
                });
            if started.is_none() {
                // Connections, files or threads have run out, and will come back.
                std::thread::sleep(Duration::from_millis(10));
            }
        }
    }
}

fn converse(mut stream: TcpStream, api: &Api) {
    let answer = |request: Request| {
        guard::admit(&request)?;
        match (request.method.as_str(), request.path.strip_prefix("/api/")) {
            ("POST", Some(call)) => api.answer(call, &request),
            ("GET", None) => page::file(&request.path),
            _ => Err(Refusal(405, "the page takes GET, and its calls take POST".into())),
        }
    };
    if let Some(request) = Request::read(&mut stream).transpose() {
        // A browser that has gone away needs no answer.
        let _ = request.and_then(answer).unwrap_or_else(Refusal::into).send(stream);
    }
}
