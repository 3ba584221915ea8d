//! The server's limits. What the page does is tested in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::common::Scratch;

struct Server {
    child: Child,
    host: String,
}

impl Server {
    fn start(scratch: &Scratch, args: &str) -> Self {
        let mut command = scratch.command(&format!("serve --port 0 {args}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, host: address.trim_start_matches("http://").trim_end_matches('/').to_owned() }
    }

    /// The status and the body of the answer.
    fn send(&self, head: &str, body: &[u8]) -> (u16, String) {
        let (mut stream, mut answer) = (TcpStream::connect(&self.host).unwrap(), String::new());
        stream.write_all(&[head.as_bytes(), b"\r\n\r\n", body].concat()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn call(&self, name: &str, body: impl AsRef<[u8]>) -> (u16, String) {
        let (host, length) = (&self.host, body.as_ref().len());
        let head = format!("POST /api/{name} HTTP/1.1\r\nHost: {host}\r\nContent-Length: {length}");
        self.send(&head, body.as_ref())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

fn question(rules: &str, moves: &[&str], weights: Value) -> String {
    let game = json!({"rules": rules, "start": "", "moves": moves, "details": {}, "imposed": 0});
    json!({"game": game, "weights": weights}).to_string()
}

#[test]
fn only_its_own_page_on_loopback_is_answered() {
    let server = Server::start(&Scratch::new(), "");
    assert!(server.host.starts_with("127.0.0.1:"));
    for (headers, status) in [
        ("Host: localhost:9000\r\nOrigin: http://localhost:9000", 200),
        ("Host: example.test", 403),
        ("Host: localhost.example.test:8064", 403),
        ("Accept: */*", 403),
        ("Host: localhost:9000\r\nOrigin: http://example.test", 403),
        ("Host: localhost:9000\r\nOrigin: http://localhost:9001", 403),
        ("Host: localhost:9000\r\nOrigin: null", 403),
    ] {
        let answer = server.send(&format!("POST /api/setup HTTP/1.1\r\n{headers}"), b"");
        assert_eq!(answer.0, status, "{headers}");
    }
}

#[test]
fn large_and_wrong_requests_are_refused_and_the_server_goes_on() {
    let server = Server::start(&Scratch::new(), "");
    let post = |header: &str| {
        server.send(&format!("POST /api/open HTTP/1.1\r\nHost: localhost\r\n{header}"), b"").0
    };
    assert_eq!(post("Content-Length: 4194305"), 413);
    assert_eq!(post("Transfer-Encoding: chunked"), 411);
    assert_eq!(post(&format!("Cookie: {}", "a".repeat(1 << 20))), 431);

    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(&vec![b'\n'; 5 << 20]).unwrap();
    assert_eq!(server.call("open", packed.finish().unwrap()).0, 413);
    for (body, words) in [
        ("{".to_owned(), "EOF"),
        (question("chess", &[], Value::Null), "chess"),
        (question("othello", &["a1"], Value::Null), "a1 is not legal"),
        (question("ming-mang", &["pass"; 5000], Value::Null), "4096 plies"),
    ] {
        let (status, why) = server.call("review", body);
        assert!(status == 400 && why.contains(words), "{why}");
    }
    assert_eq!(server.call("setup", "").0, 200);
}

#[test]
fn a_search_ends_whatever_depth_was_asked() {
    let server = Server::start(&Scratch::new(), "--engine default,depth=60");
    let (_, scores) = server.call("scores", question("othello", &["f5"], Value::Null));
    let scores: Value = serde_json::from_str(&scores).unwrap();
    assert_eq!(scores["moves"].as_array().unwrap().len(), 3);
}

#[test]
fn only_the_given_folders_are_read() {
    let scratch = Scratch::new();
    let run = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files/run-v1");
    for folder in ["given", "other"] {
        std::fs::create_dir(scratch.path(folder)).unwrap();
        for file in ["run.toml", "best.weights"] {
            std::fs::copy(run.join(file), scratch.path(folder).join(file)).unwrap();
        }
    }
    scratch.write("own.board", "....\n.OX.\n.XO.\n....\n");
    let server = Server::start(&scratch, "given");
    let status = |run: &str, generation: Option<u32>| {
        let weights = json!({"run": run, "generation": generation});
        server.call("scores", question("othello,size=4", &[], weights)).0
    };
    assert_eq!(
        [status("given", None), status("other", None), status("given/../other", None)],
        [200, 404, 404]
    );
    #[cfg(unix)]
    {
        let link = scratch.path("given/gen-0001.weights");
        std::os::unix::fs::symlink(scratch.path("other/best.weights"), link).unwrap();
        assert_eq!(status("given", Some(1)), 400);
    }
    assert_eq!(server.call("scores", question("own.board", &[], Value::Null)).0, 400);
    assert_eq!(server.send("GET /own.board HTTP/1.1\r\nHost: localhost", b"").0, 404);
    scratch.refuses("serve missing", 1, &["missing is not a folder"]);
}

#[test]
fn idle_connections_hold_up_no_other() {
    let server = Server::start(&Scratch::new(), "");
    let idle: Vec<_> = (0..40).map(|_| TcpStream::connect(&server.host).unwrap()).collect();
    assert_eq!(server.call("setup", "").0, 200);
    // None of them had to be timed out first.
    for mut stream in idle {
        let mut answer = String::new();
        stream.write_all(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        assert!(answer.starts_with("HTTP/1.1 200"), "{answer}");
    }
}
