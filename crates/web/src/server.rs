//! HTTP on loopback. One thread holds all connections, and each call gets a thread of its own.

use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full};
use hyper::body::{Body, Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use outflank_job::Control;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};

use crate::{MAX_BODY, Refusal, Request, Response, guard, page};

/// More calls at once than this wait their turn.
const MOST_CALLS: usize = 32;

/// About the most bytes before a body. All programs on `localhost` share their cookies, which can be long.
const MAX_HEAD: usize = 64 << 10;

/// The time in which a request's head must arrive, and then its body.
const READ_TIMEOUT: Duration = Duration::from_secs(10);

/// How often the server looks whether it is to stop.
const STOP_POLL: Duration = Duration::from_millis(100);

/// Nothing runs, loads or frames the page but the server's own files.
const POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Answers the call of a name.
type Api = dyn Fn(&str, &Request) -> Result<Response, Refusal> + Send + Sync;

/// A server that listens on loopback.
pub struct Server(std::net::TcpListener);

impl Server {
    /// Listens on a port; 0 takes any that is free.
    pub fn bind(port: u16) -> io::Result<Self> {
        std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map(Self)
    }

    /// Where it listens.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }

    /// Serves the page, and has `api` answer its calls, until it is stopped.
    pub fn run(self, api: Arc<Api>, control: &Control) -> io::Result<()> {
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        self.0.set_nonblocking(true)?;
        runtime.enable_all().max_blocking_threads(MOST_CALLS).build()?.block_on(async {
            let listener = TcpListener::from_std(self.0)?;
            while !control.is_stopped() {
                match timeout(STOP_POLL, listener.accept()).await {
                    Ok(Ok((stream, _))) => {
                        drop(tokio::spawn(serve_connection(stream, api.clone())))
                    }
                    // The process is out of file descriptors for now.
                    Ok(Err(_)) => sleep(STOP_POLL).await,
                    Err(_) => {}
                }
            }
            Ok(())
        })
    }
}

/// A browser that has gone away needs no answer, so no error is of interest here.
async fn serve_connection(mut stream: TcpStream, api: Arc<Api>) {
    let service = service_fn(|request| {
        let api = api.clone();
        async move { Ok::<_, Infallible>(to_http(answer(request, api).await)) }
    });
    let mut http = http1::Builder::new();
    http.keep_alive(false)
        .max_buf_size(MAX_HEAD)
        .timer(TokioTimer::new())
        .header_read_timeout(READ_TIMEOUT);
    let _ = http.serve_connection(TokioIo::new(&mut stream), service).await;
    // Closing on bytes that were refused unread would reset the connection, answer and all.
    let _ =
        timeout(Duration::from_secs(1), tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
}

async fn answer(request: hyper::Request<Incoming>, api: Arc<Api>) -> Result<Response, Refusal> {
    let (head, body) = request.into_parts();
    let mut request = Request { headers: head.headers, body: Bytes::new() };
    guard::admit(&request)?;
    match body.size_hint().exact() {
        None => return Err(Refusal(411, "a request must state its length".into())),
        Some(length) if length > MAX_BODY as u64 => {
            return Err(Refusal(413, format!("a request may have up to {} MB", MAX_BODY >> 20)));
        }
        Some(_) => {}
    }
    let call = match (head.method.as_str(), head.uri.path().strip_prefix("/api/")) {
        ("POST", Some(call)) => call.to_owned(),
        ("GET", None) => return page::file(head.uri.path()),
        _ => return Err(Refusal(405, "the page takes GET, and its calls take POST".into())),
    };
    let body = timeout(READ_TIMEOUT, body.collect()).await.map_err(Refusal::bad)?;
    request.body = body.map_err(Refusal::bad)?.to_bytes();
    let answer = tokio::task::spawn_blocking(move || api(&call, &request)).await;
    answer.map_err(|why| Refusal(500, why.to_string()))?
}

fn to_http(answer: Result<Response, Refusal>) -> hyper::Response<Full<Bytes>> {
    let refusal = |Refusal(status, why)| (status, Response::new("text/plain; charset=utf-8", why));
    let (status, Response { kind, body }) = answer.map_or_else(refusal, |it| (200, it));
    let head = hyper::Response::builder()
        .status(status)
        .header("Content-Type", kind)
        .header("Content-Security-Policy", POLICY)
        .header("X-Content-Type-Options", "nosniff")
        .header("Cache-Control", "no-store");
    head.body(Full::new(body)).expect("the status and the headers are our own")
}
