//! Who may ask. Any web page can send requests to this port, and any user of the machine can.

use std::sync::atomic::{AtomicBool, Ordering};

use hyper::Request;
use hyper::header::{HOST, ORIGIN};

/// A name that another site has pointed at this machine is not among them.
const OWN_NAMES: [&str; 2] = ["127.0.0.1", "localhost"];

pub(super) struct Access {
    port: u16,
    secret: String,
    /// What a browser is started with. Every user can read a command line, so it serves only once.
    ticket: String,
    is_redeemed: AtomicBool,
}

impl Access {
    pub(super) fn new(port: u16) -> Self {
        let [secret, ticket] = rand::random::<[u128; 2]>().map(|bits| format!("{bits:032x}"));
        Self { port, secret, ticket, is_redeemed: AtomicBool::new(false) }
    }

    pub(super) fn address(&self) -> String {
        format!("http://{}:{}/{}/", OWN_NAMES[0], self.port, self.secret)
    }

    pub(super) fn ticket_address(&self) -> String {
        format!("http://{}:{}/{}/", OWN_NAMES[0], self.port, self.ticket)
    }

    /// The path after the secret, None for the ticket's one use, or why the request is refused.
    pub(super) fn admit<'a, B>(
        &self,
        request: &'a Request<B>,
    ) -> Result<Option<&'a str>, &'static str> {
        let values = |name| {
            let values = request.headers().get_all(name).into_iter();
            Vec::from_iter(values.map(|value| value.to_str().unwrap_or_default()))
        };
        let is_own_origin =
            |origin: &&str| origin.strip_prefix("http://").is_some_and(|host| self.is_own(host));
        if !matches!(values(HOST)[..], [host] if self.is_own(host)) {
            return Err("the Host is not this server");
        } else if !values(ORIGIN).iter().all(is_own_origin) {
            return Err("the Origin is not this server");
        }
        let path = request.uri().path().trim_start_matches('/');
        match path.split_once('/').unwrap_or((path, "")) {
            (secret, rest) if secret == self.secret => Ok(Some(rest)),
            (ticket, "")
                if ticket == self.ticket && !self.is_redeemed.swap(true, Ordering::Relaxed) =>
            {
                Ok(None)
            }
            _ => Err("use the whole address that `outflank study` printed; each run has its own"),
        }
    }

    fn is_own(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        OWN_NAMES.iter().any(|own| own.eq_ignore_ascii_case(name)) && port == self.port.to_string()
    }
}
