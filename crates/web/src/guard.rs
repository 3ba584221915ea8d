//! Keeps other sites that the user has open from calling the server.

use crate::{Refusal, Request};

const LOOPBACK: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

/// Admits a request for a loopback name, from the page itself or from no page at all.
///
/// `Host` gives away a foreign name that was made to resolve to this machine. Its port may be any,
/// since an SSH tunnel can change it.
pub fn admit(request: &Request) -> Result<(), Refusal> {
    let host = request.header("host").unwrap_or_default();
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let name = name.map_or(host, |(name, _)| name);
    if !LOOPBACK.iter().any(|known| known.eq_ignore_ascii_case(name)) {
        return Err(Refusal(403, "open this page as localhost or 127.0.0.1".into()));
    }
    match request.header("origin") {
        Some(origin) if !origin.eq_ignore_ascii_case(&format!("http://{host}")) => {
            Err(Refusal(403, "only Outflank's own page may call this server".into()))
        }
        _ => Ok(()),
    }
}
